package peersim.config;

/** A double of the exception by which PeerSim reports a bad setting. */
@SuppressWarnings("serial")
public class IllegalParameterException extends RuntimeException {
  public IllegalParameterException(String name, String reason) {
    super(name + ": " + reason);
  }
}
