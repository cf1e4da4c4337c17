package peersim.util;

import java.util.Random;

/** A double of PeerSim's generator. */
@SuppressWarnings("serial")
public class ExtendedRandom extends Random {
  public ExtendedRandom(long seed) {
    super(seed);
  }
}
