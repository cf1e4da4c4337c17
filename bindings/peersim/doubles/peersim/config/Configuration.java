package peersim.config;

import java.util.Properties;

/** A double of PeerSim's configuration, without its expressions. */
public class Configuration {
  private static Properties settings;

  private Configuration() {}

  public static void setConfig(Properties properties) {
    settings = properties;
  }

  public static boolean contains(String name) {
    return settings.containsKey(name);
  }

  public static String getString(String name, String fallback) {
    return settings.getProperty(name, fallback);
  }

  public static int getInt(String name, int fallback) {
    return contains(name) ? Integer.parseInt(settings.getProperty(name)) : fallback;
  }
}
