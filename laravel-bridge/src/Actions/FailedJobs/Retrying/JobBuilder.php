<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use DateTimeInterface;
use Illuminate\Bus\DebounceLock;
use Illuminate\Contracts\Container\Container;
use Illuminate\Contracts\Encryption\DecryptException;
use Illuminate\Contracts\Encryption\Encrypter;
use Illuminate\Database\Eloquent\ModelNotFoundException;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Support\Carbon;
use Throwable;

/** Builds a failed job as its worker would, to find what would keep that from running it. */
final readonly class JobBuilder
{
    public function __construct(
        private Container $container,
    ) {}

    /**
     * Unserialises the job, which loads its models.
     *
     * @mago-expect lint:no-ini-set(2) Only this setting makes PHP tell of a missing class inside an object.
     *
     * @return ?object Null for a job that is a handler's name with data.
     * @throws NotRetryable
     */
    public function build(JobPayload $payload): ?object
    {
        $command = $payload->commandName() === null ? null : $payload->text('data', 'command');
        if ($command === null) {
            return null;
        }
        $usual = ini_set('unserialize_callback_func', self::class . '::refuse');
        try {
            $job = unserialize(
                str_starts_with($command, 'O:')
                    ? $command
                    : (string) $this->container->make(Encrypter::class)->decrypt($command),
            );
            if (is_object($job) && $this->isDebounced($job)) {
                throw new NotRetryable('It is debounced, and a later dispatch has replaced it.');
            }
        } catch (Throwable $fault) {
            throw self::explain($fault);
        } finally {
            ini_set('unserialize_callback_func', (string) $usual);
        }

        return is_object($job) ? $job : throw new NotRetryable('Its payload is damaged.');
    }

    /**
     * Its `retryUntil` as a dispatch would now set it.
     *
     * @throws NotRetryable
     */
    public function deadline(?object $job, JobPayload $payload): mixed
    {
        try {
            [$owner, $arguments] =
                $job instanceof CallQueuedListener && $payload->get('retryUntil') !== null
                    ? [$this->container->make($job->class), array_values((array) $job->data)]
                    : [$job, []];
            $deadline = is_object($owner) && method_exists($owner, 'retryUntil')
                ? $owner->retryUntil(...$arguments)
                : $payload->get('retryUntil');
        } catch (Throwable $fault) {
            throw self::explain($fault);
        }
        $deadline = $deadline instanceof DateTimeInterface ? $deadline->getTimestamp() : $deadline;
        if (is_numeric($deadline) && (int) $deadline > 0 && (int) $deadline < Carbon::now()->getTimestamp()) {
            throw new NotRetryable('Its retryUntil has passed, so a worker would fail it without running it.');
        }

        return $deadline;
    }

    /**
     * For `unserialize()`, which would otherwise put an empty shell in the object's place.
     *
     * @throws NotRetryable
     */
    public static function refuse(string $class): never
    {
        throw NotRetryable::classGone($class);
    }

    /** A worker deletes a job that a later dispatch has replaced, without running it. */
    private function isDebounced(object $job): bool
    {
        $owner = $job->debounceOwner ?? '';

        return (
            $owner !== ''
            && class_exists(DebounceLock::class)
            && ($this->container->make(DebounceLock::class)->getCurrentOwner($job) ?? $owner) !== $owner
        );
    }

    private static function explain(Throwable $fault): NotRetryable
    {
        $named = [];

        return match (true) {
            $fault instanceof NotRetryable => $fault,
            $fault instanceof ModelNotFoundException => new NotRetryable("Its {$fault->getModel()} no longer exists."),
            $fault instanceof DecryptException => new NotRetryable('It was encrypted with another APP_KEY.'),
            // A model or an enum, which PHP looks up without the callback.
            preg_match('/^(?:unserialize\(\): )?Class ["\']([\w\\\\]+)["\'] not found$/', $fault->getMessage(), $named)
                === 1
                => NotRetryable::classGone($named[1]),
            default => NotRetryable::thrownBy('Building the job', $fault),
        };
    }
}
