package peersim.core;

import peersim.util.ExtendedRandom;

/** A double of the class that has the simulation's generator. */
public class CommonState {
  public static ExtendedRandom r;

  private CommonState() {}
}
