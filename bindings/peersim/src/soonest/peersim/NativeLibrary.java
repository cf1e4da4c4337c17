package soonest.peersim;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Loads the native library that is inside the jar. */
final class NativeLibrary {
  private static final String FILE = System.mapLibraryName("soonest_peersim");
  private static final String FOLDER_PREFIX = "soonest-peersim-";

  /** A copy that is younger than this may be one that another run is just about to load. */
  private static final long MILLIS_TO_LOAD = 60_000;

  private static boolean loaded;

  private NativeLibrary() {}

  /** Loads the library for this platform, unless that has been done. */
  static synchronized void load() {
    if (!loaded) {
      load(platform(System.getProperty("os.name"), System.getProperty("os.arch")));
      loaded = true;
    }
  }

  /** The jar's folder for a platform, such as "windows-x86_64". */
  static String platform(String system, String processor) {
    String family = system.toLowerCase(Locale.ROOT).replace("mac os", "macos").split(" ")[0];
    return family + "-" + processor.replace("amd64", "x86_64");
  }

  /** The system loads only files, so the library is copied to one for a moment. */
  static void load(String platform) {
    try (InputStream library = NativeLibrary.class.getResourceAsStream(platform + "/" + FILE)) {
      if (library == null) {
        throw new UnsupportedOperationException(
            "soonest-peersim.jar has no native library for "
                + platform
                + ". Build the jar on that platform, or remove simulation.eventqueue from the"
                + " configuration.");
      }
      Path folder = Files.createTempDirectory(FOLDER_PREFIX).toAbsolutePath();
      try {
        Files.copy(library, folder.resolve(FILE));
        System.load(folder.resolve(FILE).toString());
      } finally {
        // Windows keeps a library until its process ends, so each run clears up after earlier ones.
        if (!delete(folder.toFile())) {
          deleteLeftovers(folder.getParent().toFile());
        }
      }
    } catch (IOException cause) {
      throw new UncheckedIOException(
          "soonest cannot unpack its native library. Set java.io.tmpdir to a writable folder.",
          cause);
    }
  }

  static void deleteLeftovers(File parent) {
    File[] folders = parent.listFiles((ignored, name) -> name.startsWith(FOLDER_PREFIX));
    for (File folder : folders == null ? new File[0] : folders) {
      if (folder.isDirectory()
          && System.currentTimeMillis() - folder.lastModified() > MILLIS_TO_LOAD) {
        delete(folder);
      }
    }
  }

  /** Returns whether the folder is gone. */
  private static boolean delete(File folder) {
    new File(folder, FILE).delete();
    return folder.delete();
  }
}
