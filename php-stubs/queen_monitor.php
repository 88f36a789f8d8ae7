<?php

declare(strict_types=1);

// The native functions, for editors and type checkers. None throws, and none opens a thread, socket or file unless
// it says so. They are internal: only the Laravel package of the same release calls them.

/** The package works only beside its own number. */
const QUEEN_MONITOR_INTERFACE = 6;

/**
 * Keeps the settings, given as JSON, until the request ends. Gives the reason if they cannot be read.
 */
function queen_monitor_configure(string $settings): ?string {}

/**
 * Opens this process's journal and starts its threads. The options, as JSON, are what the worker runs with.
 */
function queen_monitor_worker_started(string $options): void {}

/**
 * A signal has paused the worker, or let it continue.
 */
function queen_monitor_worker_paused(bool $paused): void {}

/**
 * Says why the worker is about to stop: the value of Laravel's `WorkerStopReason` or else '', and its exit status.
 */
function queen_monitor_stop_reason(string $reason, int $status): void {}

/**
 * Closes the journal and publishes, for at most 2 seconds. While an attempt is open it does nothing, unless the
 * process is exiting: that attempt has then crashed, and the result is true.
 */
function queen_monitor_worker_stopping(bool $exiting): bool {}

/**
 * The files, lines and functions of an exception's first 200 calls, as bytes that only the extension reads.
 */
function queen_monitor_pack_stack(mixed $exception): string {}

/**
 * A new owner for a lock, which names the open attempt. Null if there is none.
 */
function queen_monitor_lock_owner(): ?string {}

/**
 * The attempt that last started or ended, as JSON, if the job log is on.
 */
function queen_monitor_last_attempt(): ?string {}

/**
 * Lets an idle worker's journal catch up, and gives the next line for the application's log, if there is one.
 */
function queen_monitor_poll(): ?string {}

/**
 * Answers a request, given as JSON, from the store.
 *
 * @return list<string> `ok` and the answer, or the kind of fault, its cause and its cure. Empty after an internal error.
 */
function queen_monitor_ask(string $request): array {}

/**
 * The places of the payloads that the sieve of the last `BeginSifting` takes. Null if there is none.
 *
 * @param list<string> $payloads
 * @param 'match'|'choose'|'chosen' $sifting Those that the filter takes; the same, added to the selection; or those in it.
 * @return ?list<int>
 */
function queen_monitor_sift(array $payloads, string $sifting): ?array {}

/**
 * When a payload's job became due for its first attempt, in milliseconds since 1970, if that can be known.
 */
function queen_monitor_first_due_ms(string $payload): ?int {}

/**
 * The name that a queue is counted under: of an SQS URL its last part, without the connection's suffix.
 */
function queen_monitor_queue_name(string $queue, string $suffix): string {}

/**
 * A typed duration in seconds, or null if the text is none. It needs no settings.
 *
 * @param int $unit The seconds that a number alone counts in.
 * @param bool $may_be_off Whether `off` and its like are 0.
 */
function queen_monitor_seconds(string $text, int $unit, bool $may_be_off): ?float {}

/**
 * Members for the payload that is being made: `queenDueAt`, `queenParent` and `tags`, where it can know them without
 * running PHP code. If that may not be all, `left` has the sum of: 1 the time, 2 the rest of the stamp, 4 the tags.
 *
 * @param array<string, mixed> $payload
 * @param array<string, int> $kinds By class, the sum of: 1 it is due at once, 2 its tags are those of its models, 4 it
 *     needs no other stamp, 8 it needs no tags.
 * @return array<string, mixed>
 */
function queen_monitor_stamp(array $payload, array $kinds): array {}

/**
 * The `Model:key` tags of the Eloquent models in an object's properties, a collection or an array, or of one model.
 *
 * It runs no PHP code. Where only `getKey()` can tell a model's key, the model stands in the place of its tag.
 *
 * @return list<string|\Illuminate\Database\Eloquent\Model> At most 20 tags, and at most 60 entries.
 */
function queen_monitor_find_tags(mixed $carrier): array {}

/**
 * `$kept` without its repeats, then those of `$tags` that are valid and new, trimmed, until there are 20.
 *
 * @param array<array-key, mixed> $tags
 * @param array<array-key, mixed> $kept
 * @return list<string> Unless `$kept` holds other values.
 */
function queen_monitor_clean_tags(array $tags, array $kept): array {}

/**
 * Whether they are sure to hold no secret, as with integer and UUID keys. It is quick, and allocates nothing.
 *
 * @param list<string> $tags
 */
function queen_monitor_tags_are_plain(array $tags): bool {}

/**
 * The tags with a keyed hash in place of each secret, or for an encrypted job in place of each whole tag.
 *
 * @param list<string> $tags
 * @param list<string> $keys The application's key, then its previous ones.
 * @return list<string>
 */
function queen_monitor_hide_tags(array $tags, bool $is_encrypted, array $keys): array {}

/**
 * A figure for people, such as `1.5 min`. It needs no settings.
 *
 * @param 'milliseconds'|'bytes'|'count' $unit
 */
function queen_monitor_figure(float $figure, string $unit): string {}

/**
 * The text with its secrets hidden. It needs no settings.
 *
 * @param 'text'|'setting'|'message'|'json'|'html' $kind
 */
function queen_monitor_mask(string $text, string $kind): string {}

/**
 * Each method is the listener of an event, which it takes as its argument, and none throws.
 *
 * They call these methods of a subclass, where it has them: `tend(): bool` a few times a second, which says whether to
 * record; `watchInside()` before a worker's first attempt; `joinBus(): bool` after a job that did not come through the
 * pipe; `noteEnded($job)` and `hasEnded($job)`; `logAttempt()` if the job log is on; and `report($fault)`.
 *
 * @mago-expect lint:file-name
 */
abstract class QueenMonitorListener
{
    /** `JobPopping`, where there is no `WorkerIdle`. */
    final public function looking(): void {}

    /** `WorkerIdle`. */
    final public function idle(): void {}

    /** `JobProcessing`. It starts the worker if that has not been done. */
    final public function started(): void {}

    /** `JobProcessed`. */
    final public function processed(): void {}

    /** `JobExceptionOccurred`. */
    final public function threw(): void {}

    /** `JobFailed`. */
    final public function failed(): void {}

    /** `JobReleasedAfterException` and `JobAttempted`. */
    final public function abandoned(): void {}

    /** `JobTimedOut`. */
    final public function timedOut(): void {}

    /** `QueryExecuted`. */
    final public function queried(): void {}

    /** `TransactionRolledBack`. */
    final public function rolledBack(): void {}

    /** `MessageLogged`. */
    final public function logged(): void {}

    /** `RequestSending`. */
    final public function httpSent(): void {}

    /** `ResponseReceived` and `ConnectionFailed`. */
    final public function httpAnswered(): void {}

    /** A pipe of the command bus. It gives what the next one gives, and throws what that throws. */
    final public function pass(): mixed {}
}
