package peersim.core;

/** A double of PeerSim's usual node, in a configuration without protocols. */
public class GeneralNode implements Node {
  private final Protocol[] protocols = {};

  public GeneralNode(String prefix) {}

  public int protocolSize() {
    return protocols.length;
  }

  public Protocol getProtocol(int pid) {
    return protocols[pid];
  }
}
