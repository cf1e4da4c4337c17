package soonest.peersim;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import java.io.File;
import java.io.Reader;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Random;
import org.junit.Before;
import org.junit.BeforeClass;
import org.junit.Test;
import org.junit.function.ThrowingRunnable;
import peersim.config.Configuration;
import peersim.config.IllegalParameterException;
import peersim.core.CommonState;
import peersim.core.GeneralNode;
import peersim.core.Node;
import peersim.edsim.PriorityQ;
import peersim.util.ExtendedRandom;

/** These run on the doubles, and unchanged on the real PeerSim. */
public class SoonestQueueTest {
  private static final String NAME = "simulation.eventqueue";
  private static final byte PID = 3;

  /** PeerSim's configuration can be set only once, so the tests change what is in it. */
  private static final Properties SETTINGS = new Properties();

  @BeforeClass
  public static void configure() {
    SETTINGS.setProperty("random.seed", "1");
    Configuration.setConfig(SETTINGS);
    CommonState.r = new ExtendedRandom(1);
  }

  @Before
  public void forgetSettings() {
    SETTINGS.clear();
  }

  /** An event as the model has it. It is also the object that is added to the queue. */
  private static final class Added {
    static final Comparator<Added> ORDER =
        Comparator.<Added>comparingLong(added -> added.time)
            .thenComparingLong(added -> added.priority)
            .thenComparingLong(added -> added.number);

    long time;
    long priority;
    int number;
    Node node;
  }

  /** A model's own kind of node, which a queue has no business calling. */
  private static final class OwnNode extends GeneralNode {
    OwnNode() {
      super("node");
    }

    @Override
    public int protocolSize() {
      throw new AssertionError("the queue called a node");
    }
  }

  /** Grows a queue to thousands of events and drains it, twice, beside a model. */
  private static void checkAgainstModel(int delays, int priorities) {
    PriorityQ queue = new SoonestQueue(NAME);
    PriorityQueue<Added> model = new PriorityQueue<>(Added.ORDER);
    Node[] nodes = {null, new GeneralNode("node"), new OwnNode()};
    Random random = new Random(1);
    long now = 0;
    int number = 0;
    for (int burst = 0; burst < 4000; burst++) {
      int length = random.nextInt(burst % 10 == 0 ? 200 : 4);
      int addsInTen = burst % 2000 < 1000 ? 8 : 1;
      for (int step = 0; step < length; step++) {
        if (random.nextInt(10) < addsInTen) {
          Added added = new Added();
          // Some are in the past.
          added.time = Math.max(0, now + random.nextInt(delays) - random.nextInt(2));
          added.priority = random.nextInt(priorities);
          added.number = number++;
          added.node = nodes[random.nextInt(nodes.length)];
          queue.add(added.time, added, added.node, (byte) added.number, added.priority);
          model.add(added);
        } else if (model.isEmpty()) {
          assertNull(queue.removeFirst());
        } else {
          Added expected = model.remove();
          PriorityQ.Event first = queue.removeFirst();
          assertSame(expected, first.event);
          assertSame(expected.node, first.node);
          assertEquals(expected.time, first.time);
          assertEquals((byte) expected.number, first.pid);
          now = first.time;
        }
        assertEquals(model.size(), queue.size());
      }
    }
  }

  @Test
  public void everyBackendOrdersByTimeThenPriorityThenAdding() {
    for (String backend : List.of("radix", "calendar", "heap", "skiplist")) {
      SETTINGS.setProperty(NAME + ".backend", backend);
      checkAgainstModel(3, 2);
      checkAgainstModel(50, 256);
      checkAgainstModel(1_000_000, 256);
    }
  }

  @Test
  public void theExampleNamesAQueueThatPeerSimCanConstruct() throws Exception {
    try (Reader example = Files.newBufferedReader(Path.of("example/averaging.cfg"))) {
      SETTINGS.load(example);
    }
    Object queue =
        Class.forName(SETTINGS.getProperty(NAME)).getConstructor(String.class).newInstance(NAME);
    assertEquals((1 << 28) - 1, ((SoonestQueue) queue).maxPriority());
  }

  @Test
  public void anAddWithoutAPriorityDrawsExactlyOne() {
    SETTINGS.setProperty("simulation.timebits", "12");
    CommonState.r.setSeed(7);
    Random twin = new Random(7);
    PriorityQ drawing = new SoonestQueue(NAME);
    PriorityQ given = new SoonestQueue(NAME);
    for (int number = 0; number < 1000; number++) {
      drawing.add(5, number, null, PID);
      given.add(5, number, null, PID, twin.nextInt(1 << 12));
    }
    assertEquals(twin.nextLong(), CommonState.r.nextLong());
    while (given.size() > 0) {
      assertEquals(given.removeFirst().event, drawing.removeFirst().event);
    }
  }

  private static void assertRefused(
      Class<? extends Throwable> type, String cause, ThrowingRunnable action) {
    String message = assertThrows(type, action).getMessage();
    assertTrue(message, message.contains(cause));
  }

  @Test
  public void theLimitsAreHeldAndWhatIsPastThemIsRefused() {
    PriorityQ queue = new SoonestQueue(NAME);
    queue.add(Long.MAX_VALUE >> 8, "last", null, PID, 255);
    for (long time : new long[] {-1, queue.maxTime() + 1}) {
      assertRefused(
          IllegalArgumentException.class, "time " + time, () -> queue.add(time, "", null, PID));
    }
    for (long priority : new long[] {-1, queue.maxPriority() + 1}) {
      assertRefused(
          IllegalArgumentException.class,
          "priority " + priority,
          () -> queue.add(0, "", null, PID, priority));
    }
    assertEquals(queue.maxTime(), queue.removeFirst().time);
    assertNull(queue.removeFirst());
  }

  @Test
  public void aBadSettingIsRefusedWithItsCause() {
    ThrowingRunnable construct = () -> new SoonestQueue(NAME);
    SETTINGS.setProperty(NAME + ".backend", "splay");
    assertRefused(IllegalParameterException.class, "unknown backend \"splay\"", construct);
    for (String bits : List.of("7", "31")) {
      SETTINGS.setProperty(NAME + ".pbits", bits);
      assertRefused(IllegalParameterException.class, bits + " is not from 8 to 30", construct);
    }
    SETTINGS.setProperty("simulation.timebits", "8");
    assertRefused(IllegalParameterException.class, "keep one", construct);
  }

  @Test
  public void aPlatformWithoutALibraryIsNamed() {
    assertRefused(
        UnsupportedOperationException.class,
        "has no native library for Plan 9-mips",
        () -> NativeLibrary.load("Plan 9-mips"));
  }

  @Test
  public void aPlatformIsNamedWithoutItsVersion() {
    assertEquals("linux-aarch64", NativeLibrary.platform("Linux", "aarch64"));
    assertEquals("macos-x86_64", NativeLibrary.platform("Mac OS X", "x86_64"));
    assertEquals("windows-x86_64", NativeLibrary.platform("Windows Server 2022", "amd64"));
  }

  @Test
  public void onlyOldCopiesOfTheLibraryAreClearedUp() throws Exception {
    File parent = Files.createTempDirectory("leftovers").toFile();
    File[] folders = {
      new File(parent, "soonest-peersim-1"),
      new File(parent, "soonest-peersim-2"),
      new File(parent, "other")
    };
    for (File folder : folders) {
      assertTrue(folder.mkdir());
    }
    assertTrue(new File(folders[0], System.mapLibraryName("soonest_peersim")).createNewFile());
    assertTrue(folders[0].setLastModified(1000) && folders[2].setLastModified(1000));
    NativeLibrary.deleteLeftovers(parent);
    assertTrue(
        !folders[0].exists() && folders[1].delete() && folders[2].delete() && parent.delete());
  }

  @Test
  public void aRemovedEventCanBeCollected() {
    PriorityQ queue = new SoonestQueue(NAME);
    queue.add(1, new Object(), null, PID);
    queue.add(2, "stays", null, PID);
    WeakReference<Object> removed = new WeakReference<>(queue.removeFirst().event);
    System.gc();
    assertNull(removed.get());
    assertEquals("stays", queue.removeFirst().event);
  }
}
