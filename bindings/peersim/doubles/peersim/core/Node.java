package peersim.core;

/** A double of PeerSim's node, of which the binding calls no method. */
public interface Node {}
