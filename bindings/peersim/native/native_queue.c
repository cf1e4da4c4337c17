// The native methods of soonest.peersim.NativeQueue.

#include <assert.h>
#include <jni.h>
#include <soonest.h>

// NativeQueue.java reads and writes events as three longs each.
static_assert(sizeof(soonest_event) == 3 * sizeof(jlong), "an event is three longs");
static_assert(offsetof(soonest_event, time) == 0, "the time is the first");
static_assert(offsetof(soonest_event, payload) == 2 * sizeof(jlong), "the payload is the third");

static void* to_pointer(jlong address) {
    return (void*)(intptr_t)address;
}

// Throws soonest's last error in Java, unless the call succeeded.
static bool succeeded(JNIEnv* env, soonest_status status, const char* exception) {
    if (status == SOONEST_STATUS_OK) return true;
    const jclass type = (*env)->FindClass(env, exception);
    if (type != NULL) (*env)->ThrowNew(env, type, soonest_last_error());
    return false;
}

JNIEXPORT jlong JNICALL Java_soonest_peersim_NativeQueue_create(JNIEnv* env, jclass type,
                                                                jstring backend) {
    (void)type;
    const soonest_options options = {.backend = (*env)->GetStringUTFChars(env, backend, NULL)};
    if (options.backend == NULL) return 0;
    soonest_queue* queue;
    const soonest_status status = soonest_queue_new(&options, &queue);
    (*env)->ReleaseStringUTFChars(env, backend, options.backend);
    return succeeded(env, status, "java/lang/IllegalArgumentException") ? (intptr_t)queue : 0;
}

JNIEXPORT void JNICALL Java_soonest_peersim_NativeQueue_free(JNIEnv* env, jclass type,
                                                             jlong queue) {
    (void)env, (void)type;
    soonest_queue_free(to_pointer(queue));
}

JNIEXPORT jlong JNICALL Java_soonest_peersim_NativeQueue_addressOf(JNIEnv* env, jclass type,
                                                                   jobject buffer) {
    (void)type;
    return (intptr_t)(*env)->GetDirectBufferAddress(env, buffer);
}

JNIEXPORT jint JNICALL Java_soonest_peersim_NativeQueue_exchange(JNIEnv* env, jclass type,
                                                                 jlong address, jlong preview,
                                                                 jint removed, jlong outbox,
                                                                 jint added, jint wanted) {
    (void)type;
    soonest_queue* queue = to_pointer(address);
    size_t count = 0;
    soonest_status status =
        soonest_queue_remove_many(queue, to_pointer(preview), (size_t)removed, &count);
    if (status == SOONEST_STATUS_OK) {
        status = soonest_queue_add_many(queue, to_pointer(outbox), (size_t)added);
    }
    if (status == SOONEST_STATUS_OK) {
        status = soonest_queue_upcoming(queue, to_pointer(preview), (size_t)wanted, &count);
    }
    return succeeded(env, status, "java/lang/IllegalStateException") ? (jint)count : 0;
}
