package soonest.peersim;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.junit.BeforeClass;
import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runners.MethodSorters;
import peersim.config.Configuration;
import peersim.edsim.PriorityQ;

/** The largest queue comes last, or the memory that it has freed could hide a leak. */
@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class MemoryTest {
  /** Twenty queues of half a million events would take 240 MB of native memory. */
  private static final int QUEUES = 20;

  private static final int EVENTS = 500_000;
  private static final int ALLOWED_MEGABYTES = 120;

  @BeforeClass
  public static void configure() {
    Configuration.setConfig(new Properties());
  }

  private static PriorityQ filled(int count) {
    PriorityQ queue = new SoonestQueue("queue");
    for (int time = 0; time < count; time++) {
      queue.add(time, null, null, (byte) time, 0);
    }
    assertEquals(count, queue.size());
    return queue;
  }

  private static PriorityQ drained(PriorityQ queue) {
    for (int time = 0; queue.size() > 0; time++) {
      PriorityQ.Event first = queue.removeFirst();
      assertTrue(first.time == time && first.pid == (byte) time);
    }
    assertNull(queue.removeFirst());
    return queue;
  }

  private static long residentMegabytes() throws IOException {
    Path file = Path.of("/proc/self/status");
    assumeTrue("only Linux tells this", System.getProperty("os.name").equals("Linux"));
    String status = Files.readString(file);
    return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+).*", "$1")) >> 10;
  }

  @Test
  public void aQueueThatIsCollectedFreesItsNativeMemory() throws IOException {
    long before = residentMegabytes();
    for (int count = 0; count < QUEUES; count++) {
      filled(EVENTS);
      System.gc();
    }
    assertTrue(residentMegabytes() < before + ALLOWED_MEGABYTES);
  }

  @Test
  public void aQueueThatIsFoundEmptyFreesItsNativeMemoryAtOnce() throws IOException {
    long before = residentMegabytes();
    List<PriorityQ> kept = new ArrayList<>();
    while (kept.size() < QUEUES) {
      kept.add(drained(filled(EVENTS)));
    }
    assertTrue(residentMegabytes() < before + ALLOWED_MEGABYTES);
    kept.forEach(queue -> assertEquals(0, queue.size()));
  }

  @Test
  public void itHoldsMoreEventsThan24BitsCanNumber() {
    drained(filled(17_000_000));
  }
}
