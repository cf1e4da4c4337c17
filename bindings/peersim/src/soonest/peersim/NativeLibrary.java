package soonest.peersim;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads the native library that is inside the jar. */
final class NativeLibrary {
  private static final String FILE = "libsoonest_peersim.so";

  private static boolean loaded;

  private NativeLibrary() {}

  /** Loads the library for this platform, unless that has been done. */
  static synchronized void load() {
    if (!loaded) {
      String processor = System.getProperty("os.arch").replace("amd64", "x86_64");
      load(System.getProperty("os.name") + "-" + processor);
      loaded = true;
    }
  }

  /** The system loads only files, so the library is copied to one for a moment. */
  static void load(String platform) {
    try (InputStream library = NativeLibrary.class.getResourceAsStream(platform + "/" + FILE)) {
      if (library == null) {
        throw new UnsupportedOperationException(
            "soonest-peersim.jar has no native library for "
                + platform
                + ". Build the jar on that platform, which must be Linux, or remove"
                + " simulation.eventqueue from the configuration.");
      }
      Path folder = Files.createTempDirectory("soonest").toAbsolutePath();
      Path file = folder.resolve(FILE);
      try {
        Files.copy(library, file);
        System.load(file.toString());
      } finally {
        Files.deleteIfExists(file);
        Files.delete(folder);
      }
    } catch (IOException cause) {
      throw new UncheckedIOException(
          "soonest cannot unpack its native library. Set java.io.tmpdir to a writable folder.",
          cause);
    }
  }
}
