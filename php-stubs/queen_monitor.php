<?php

declare(strict_types=1);

// The native functions, for editors and type checkers. None throws, and none opens a thread, socket or file unless
// it says so. They are internal: only the Laravel package of the same release calls them.

/** The package works only beside its own number. */
const QUEEN_MONITOR_INTERFACE = 4;

/**
 * Keeps the settings, given as JSON, until the request ends. Gives the reason if they cannot be read.
 */
function queen_monitor_configure(string $settings): ?string {}

/**
 * Opens this process's journal and starts its threads. The options, as JSON, are what the worker runs with.
 */
function queen_monitor_worker_started(string $options): void {}

/**
 * The worker looked for a job so many microseconds ago, and found none.
 */
function queen_monitor_worker_idle(int $microseconds): void {}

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
 * Opens an attempt, and starts the worker if that has not been done.
 *
 * @param int $handle Tells this job from others open in the process.
 * @param int $available_at When the job became due, in seconds since 1970, or 0 if the driver does not say.
 */
function queen_monitor_attempt_started(
    int $handle,
    string $connection,
    string $queue,
    string $payload,
    int $attempt,
    int $available_at,
): void {}

/**
 * The files, lines and functions of a backtrace's first 200 calls, as bytes that are only for the next function.
 *
 * @param array<array-key, mixed> $backtrace
 */
function queen_monitor_pack_stack(array $backtrace, string $hidden_folder): string {}

/** Adds to an attempt that is about to end where it went wrong, and an exception that did not end it. Each may be empty. */
function queen_monitor_attempt_detail(
    int $handle,
    string $stack,
    string $reported_exception,
    string $reported_message,
    string $reported_stack,
): void {}

/** Notes what the open attempt has thrown, in case a fatal error ends its `failed()`. An empty class withdraws it. */
function queen_monitor_attempt_threw(string $exception, string $message, string $stack): void {}

/**
 * Counts a query of the open attempt. Only its shape is kept: the driver's name tells how its texts are quoted.
 */
function queen_monitor_query_ran(string $sql, string $driver, float $milliseconds): void {}

/**
 * A command of the open attempt is entering the bus, or leaving it. PHP's memory is read then.
 */
function queen_monitor_bus_passed(): void {}

/**
 * The open attempt is sending an HTTP request.
 */
function queen_monitor_http_sent(): void {}

/**
 * An HTTP call of the open attempt has been answered, or has failed.
 */
function queen_monitor_http_answered(): void {}

/**
 * The uuid of the job whose attempt is open, if there is one.
 */
function queen_monitor_running_job(): ?string {}

/**
 * A new owner for a lock, which names the open attempt. Null if there is none.
 */
function queen_monitor_lock_owner(): ?string {}

/**
 * Closes an attempt. False if it is not open.
 *
 * @param int $ending The sum of: 1 failed, 2 released, 4 deleted, 8 threw, 16 timed out, 32 too many attempts,
 *     64 its `handle()` was never reached.
 */
function queen_monitor_attempt_ended(
    int $handle,
    int $ending,
    string $exception,
    string $place,
    string $message,
): bool {}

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
