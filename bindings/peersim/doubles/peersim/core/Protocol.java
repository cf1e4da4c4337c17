package peersim.core;

/** A double of PeerSim's protocol, of which the binding calls no method. */
public interface Protocol {}
