import java.util.Properties;
import peersim.config.Configuration;
import peersim.edsim.PriorityQ;
import soonest.peersim.SoonestQueue;

/** Shows that a finished jar loads its native library and orders events. It needs no JUnit. */
public final class Smoke {
  private Smoke() {}

  public static void main(String[] arguments) {
    Configuration.setConfig(new Properties());
    PriorityQ queue = new SoonestQueue("simulation.eventqueue");
    queue.add(2, "reply", null, (byte) 0, 0);
    queue.add(1, "request", null, (byte) 0, 0);
    if (!queue.removeFirst().event.equals("request")) {
      throw new AssertionError("the events are out of order");
    }
  }
}
