package soonest.peersim;

import peersim.config.Configuration;
import peersim.config.IllegalParameterException;
import peersim.core.CommonState;
import peersim.core.GeneralNode;
import peersim.core.Node;
import peersim.edsim.PriorityQ;

/**
 * PeerSim's event queue on soonest. To use it, write in the configuration:
 *
 * <pre>simulation.eventqueue soonest.peersim.SoonestQueue</pre>
 *
 * <p>Events come out by time, then by priority, then in the order of adding. It has the limits of
 * PeerSim's {@code Heap}, and draws the same random numbers.
 */
public final class SoonestQueue implements PriorityQ {
  /** The older name of {@code pbits}, which {@code Heap} still honours. */
  private static final String TIMEBITS = "simulation.timebits";

  /** Up to this many events, their objects are in the cache and their memory does not matter. */
  private static final int SMALL = 4096;

  private final int priorityBits;
  private final String backend;

  /** A key is a time and then a priority. A payload is a slot and then a protocol's id. */
  private NativeQueue queue;

  private Slab slab = new Slab();
  private long size;

  /** Nothing reads this. Writing it keeps the compiler from dropping the reads that prefetch. */
  private int prefetched;

  /**
   * Makes an empty queue.
   *
   * @param prefix its name in the configuration, under which are {@code pbits} and {@code backend}
   */
  public SoonestQueue(String prefix) {
    priorityBits = readPriorityBits(prefix + ".pbits");
    backend = Configuration.getString(prefix + ".backend", "radix");
    try {
      queue = new NativeQueue(backend);
    } catch (IllegalArgumentException unknown) {
      throw new IllegalParameterException(prefix + ".backend", unknown.getMessage());
    }
  }

  private static int readPriorityBits(String pbits) {
    boolean hasOldName = Configuration.contains(TIMEBITS);
    if (hasOldName && Configuration.contains(pbits)) {
      throw new IllegalParameterException(
          TIMEBITS, "it is another name for " + pbits + "; keep one");
    }
    String name = hasOldName ? TIMEBITS : pbits;
    int bits = Configuration.getInt(name, 8);
    if (bits < 8 || bits > 30) {
      throw new IllegalParameterException(name, bits + " is not from 8 to 30");
    }
    return bits;
  }

  /** The number of events, or {@link Integer#MAX_VALUE} if there are more. */
  @Override
  public int size() {
    return (int) Math.min(size, Integer.MAX_VALUE);
  }

  @Override
  public long maxTime() {
    return Long.MAX_VALUE >> priorityBits;
  }

  @Override
  public long maxPriority() {
    return (1L << priorityBits) - 1;
  }

  /** Adds an event with a random priority, which it draws from the simulation's generator. */
  @Override
  public void add(long time, Object event, Node node, byte pid) {
    add(time, event, node, pid, CommonState.r.nextInt(1 << priorityBits));
  }

  /**
   * Adds an event, after all others of its time and priority.
   *
   * @throws IllegalArgumentException if the time or the priority is negative or past its limit
   */
  @Override
  public void add(long time, Object event, Node node, byte pid, long priority) {
    checkRange("time", time, maxTime());
    checkRange("priority", priority, maxPriority());
    long slot = slab.put(event, node);
    queue.add(time << priorityBits | priority, slot << Byte.SIZE | Byte.toUnsignedLong(pid));
    size++;
  }

  private static void checkRange(String name, long value, long max) {
    if (value < 0 || value > max) {
      throw new IllegalArgumentException(name + " " + value + " is not from 0 to " + max);
    }
  }

  /** Removes the first event, or returns null if there is none. */
  @Override
  public Event removeFirst() {
    if (size == 0) {
      releaseMemory();
      return null;
    }
    if (queue.known() == 0) {
      queue.refresh();
      prefetch();
    }
    long payload = queue.payload(0);
    long slot = payload >>> Byte.SIZE;
    Event first = new Event();
    first.time = queue.key(0) >>> priorityBits;
    first.event = slab.event(slot);
    first.node = (Node) slab.node(slot);
    first.pid = (byte) payload;
    queue.removeFirst();
    slab.vacate(slot);
    size--;
    return first;
  }

  /**
   * Reads the known events' objects, nodes and protocols together, so that their cache misses
   * overlap.
   */
  private void prefetch() {
    if (size <= SMALL) {
      return;
    }
    int count = 0;
    for (int index = 0; index < queue.known(); index++) {
      long payload = queue.payload(index);
      long slot = payload >>> Byte.SIZE;
      count += touch(slab.event(slot)) + touch(protocolOf(slab.node(slot), (byte) payload));
    }
    prefetched = count;
  }

  /** Only a plain GeneralNode is asked, since another node's methods might have effects. */
  private static Object protocolOf(Object node, int pid) {
    if (node == null || node.getClass() != GeneralNode.class) {
      return null;
    }
    GeneralNode plain = (GeneralNode) node;
    return pid >= 0 && pid < plain.protocolSize() ? plain.getProtocol(pid) : null;
  }

  /** Java has no prefetch, but to tell an object's class it must read the object. */
  private static int touch(Object object) {
    return object instanceof String ? 1 : 0;
  }

  /** PeerSim ends an experiment on finding its queue empty, and has no call to close that. */
  private void releaseMemory() {
    if (slab.peakSlots() > SMALL) {
      NativeQueue used = queue;
      queue = new NativeQueue(backend);
      slab = new Slab();
      used.free();
    }
  }
}
