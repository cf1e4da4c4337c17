package peersim.edsim;

import peersim.core.Node;

/** A double of the interface that PeerSim's event queues implement. */
public interface PriorityQ {
  int size();

  void add(long time, Object event, Node node, byte pid);

  void add(long time, Object event, Node node, byte pid, long priority);

  Event removeFirst();

  long maxTime();

  long maxPriority();

  /** What a queue gives back. */
  class Event {
    public Object event;
    public long time;
    public Node node;
    public byte pid;
  }
}
