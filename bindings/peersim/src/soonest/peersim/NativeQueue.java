package soonest.peersim;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * soonest's queue of keys and payloads, reached in batches, since a native call costs more than an
 * event does.
 *
 * <p>Adds wait in an outbox. Removals are served from a preview, which is a copy of the native
 * queue's first events. One native call removes the events that were served, adds the outbox, and
 * takes a new preview. So only the native queue ever orders events.
 *
 * <p>Invariant: no key in the outbox is less than one in the rest of the preview.
 */
final class NativeQueue {
  private static final int BATCH = 64;

  // The layout of a soonest_event. Its priority and tag stay zero.
  private static final int EVENT_BYTES = 24;
  private static final int PAYLOAD_OFFSET = 16;

  private static final Cleaner CLEANER = Cleaner.create();

  private final ByteBuffer outbox = allocateBatch();
  private final ByteBuffer preview = allocateBatch();
  private final long outboxAddress;
  private final long previewAddress;
  private final long address;
  private final Cleaner.Cleanable cleanable;

  private int added;
  private int served;
  private int previewed;

  NativeQueue(String backend) {
    NativeLibrary.load();
    outboxAddress = addressOf(outbox);
    previewAddress = addressOf(preview);
    // The action must not refer to this object, or that would never be collected.
    long created = create(backend);
    cleanable = CLEANER.register(this, () -> free(created));
    address = created;
  }

  private static ByteBuffer allocateBatch() {
    return ByteBuffer.allocateDirect(BATCH * EVENT_BYTES).order(ByteOrder.nativeOrder());
  }

  /** Adds an event after all others of its key, which is not negative. */
  void add(long key, long payload) {
    if (added == BATCH) {
      exchange(known());
    }
    outbox.putLong(added * EVENT_BYTES, key);
    outbox.putLong(added * EVENT_BYTES + PAYLOAD_OFFSET, payload);
    added++;
    while (previewed > served && key(previewed - served - 1) > key) {
      previewed--;
    }
  }

  /** The number of first events that are known without a native call. */
  int known() {
    return previewed - served;
  }

  /** The key of a known event. The first has the index 0. */
  long key(int index) {
    return preview.getLong((served + index) * EVENT_BYTES);
  }

  /** The payload of a known event. */
  long payload(int index) {
    return preview.getLong((served + index) * EVENT_BYTES + PAYLOAD_OFFSET);
  }

  /** Removes the first event, which is known. */
  void removeFirst() {
    served++;
  }

  /** Brings the native queue up to date. Then its first event is known, unless it is empty. */
  void refresh() {
    // Where adds keep cutting the preview short, a long one would be copied in vain.
    exchange(Math.min(2 * served + 4, BATCH));
  }

  private void exchange(int wanted) {
    previewed = exchange(address, previewAddress, served, outboxAddress, added, wanted);
    served = 0;
    added = 0;
    Reference.reachabilityFence(this);
  }

  /** Frees the native queue now, and not when this is collected. It must not be used again. */
  void free() {
    cleanable.clean();
  }

  private static native long create(String backend);

  private static native void free(long queue);

  private static native long addressOf(ByteBuffer buffer);

  private static native int exchange(
      long queue, long preview, int removed, long outbox, int added, int wanted);
}
