package soonest.peersim;

import java.util.Arrays;
import peersim.core.Node;

/**
 * Keeps each pending event's objects in a numbered slot, since native code cannot hold them.
 *
 * <p>Slots come in small pages. A page is filled once, in order, and dropped when its last slot is
 * vacated. So new objects are written only into a new page, which costs a collector far less than
 * writing them all over one large, old array.
 */
final class Slab {
  private static final int PAGE_BITS = 5;
  private static final int PAGE_SLOTS = 1 << PAGE_BITS;

  /** Each slot is two elements of its page: the event, and then the node. */
  private Object[][] pages = new Object[16][];

  /** For a page in use, its slots that are not yet vacated. For another, the next unused one. */
  private int[] counts = new int[pages.length];

  private int pageCount;
  private int firstUnusedPage = -1;
  private long nextSlot;

  /** Returns the slot that it has put the objects in. */
  long put(Object event, Node node) {
    if (offset(nextSlot) == 0) {
      nextSlot = (long) openPage() << PAGE_BITS;
    }
    Object[] page = pages[page(nextSlot)];
    page[offset(nextSlot)] = event;
    page[offset(nextSlot) + 1] = node;
    return nextSlot++;
  }

  Object event(long slot) {
    return pages[page(slot)][offset(slot)];
  }

  /** The slot's node. It is not cast, since that would read it from memory. */
  Object node(long slot) {
    return pages[page(slot)][offset(slot) + 1];
  }

  void vacate(long slot) {
    int page = page(slot);
    pages[page][offset(slot)] = null;
    pages[page][offset(slot) + 1] = null;
    if (--counts[page] == 0) {
      pages[page] = null;
      counts[page] = firstUnusedPage;
      firstUnusedPage = page;
    }
  }

  /** The most slots that it has had at once. */
  long peakSlots() {
    return (long) pageCount * PAGE_SLOTS;
  }

  private int openPage() {
    Object[] slots = new Object[2 * PAGE_SLOTS];
    int page = firstUnusedPage;
    if (page >= 0) {
      firstUnusedPage = counts[page];
    } else {
      if (pageCount == pages.length) {
        int length = (int) Math.min(2L * pageCount, Integer.MAX_VALUE);
        counts = Arrays.copyOf(counts, length);
        pages = Arrays.copyOf(pages, length);
      }
      page = pageCount++;
    }
    pages[page] = slots;
    counts[page] = PAGE_SLOTS;
    return page;
  }

  private static int page(long slot) {
    return (int) (slot >>> PAGE_BITS);
  }

  private static int offset(long slot) {
    return 2 * ((int) slot & (PAGE_SLOTS - 1));
  }
}
