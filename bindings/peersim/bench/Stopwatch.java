import peersim.config.Configuration;
import peersim.core.CommonState;
import peersim.core.Control;
import peersim.core.Network;
import peersim.vector.SingleValue;

/**
 * Times the event loop from its first call to its second. Then it prints the nanoseconds, and a
 * checksum of every node's value and of the generator's state, and ends the experiment.
 */
public final class Stopwatch implements Control {
  private long start;

  /** The network is built by now. A collection makes it old, as it is for most of a long run. */
  public Stopwatch(String prefix) {
    System.gc();
  }

  @Override
  public boolean execute() {
    if (start == 0) {
      start = System.nanoTime();
      return false;
    }
    long nanoseconds = System.nanoTime() - start;
    int pid = Configuration.lookupPid("average");
    long checksum = CommonState.r.nextLong();
    for (int index = 0; index < Network.size(); index++) {
      double value = ((SingleValue) Network.get(index).getProtocol(pid)).getValue();
      checksum = checksum * 31 + Double.doubleToLongBits(value);
    }
    System.out.println(nanoseconds + " " + checksum);
    return true;
  }
}
