<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use Illuminate\Contracts\Foundation\Application;
use Illuminate\Contracts\Queue\Factory;
use Illuminate\Redis\Connections\Connection;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Unanswered;
use stdClass;
use Throwable;

/** Puts failed jobs back on their queues, and gives up on a connection whose server is down. */
final class Pusher
{
    /** A push may fail for a reason of its job's, such as its size. Such a fault comes quickly, and stops no other. */
    private const MAX_FAULTS_IN_A_ROW = 100;

    private const MAX_SLOW_FAULTS_IN_A_ROW = 3;

    private const SLOW_SECONDS = 1.0;

    private readonly LaravelsRetry $retry;

    /** @var array<string, ?string> By connection, why nothing is pushed to it. */
    private array $refusals = [];

    /** @var array<string, list<float>> By connection, how long each fault since its last good push took. */
    private array $faults = [];

    /** @var array<string, MarkedPushes|null> By connection. */
    private array $marks = [];

    private ?MarkedPushes $lastMarks = null;

    public function __construct(
        private readonly Application $app,
        private readonly Connections $connections,
        private readonly BoundedRedis $redis,
    ) {
        $this->retry = new LaravelsRetry();
        $this->retry->setLaravel($app);
    }

    /** @throws NotRetryable */
    public function check(string $connection): void
    {
        if (!array_key_exists($connection, $this->refusals)) {
            $this->refusals[$connection] = $this->refusal($connection);
        }
        if ($this->refusals[$connection] !== null) {
            throw new NotRetryable($this->refusals[$connection]);
        }
    }

    /**
     * @param mixed $deadline The job's new `retryUntil`.
     * @param string $failure Names this failure of the job, and no other.
     * @param int $startedAt In seconds, from before the payload was stamped.
     * @throws NotRetryable|AlreadyPushed
     */
    public function push(stdClass $record, mixed $deadline, string $failure, int $startedAt): void
    {
        [$connection, $started] = [(string) $record->connection, Budget::now()];
        try {
            if (!array_key_exists($connection, $this->marks)) {
                $this->marks[$connection] = MarkedPushes::on($this->app->make(Factory::class)->connection($connection));
            }
            $this->lastMarks = $this->marks[$connection];
            $push = fn() => $this->retry->push($record, $deadline);
            $this->lastMarks === null ? $push() : $this->lastMarks->during($failure, $startedAt, $push);
            $this->faults[$connection] = [];
        } catch (AlreadyPushed $earlier) {
            throw $earlier;
        } catch (Throwable $fault) {
            $reason = "The connection [{$connection}] did not take it (" . Unanswered::quote($fault) . ').';
            $this->faults[$connection][] = Budget::now() - $started;
            $slow = array_filter(
                $this->faults[$connection],
                static fn(float $took): bool => $took >= self::SLOW_SECONDS,
            );
            if (
                count($slow) >= self::MAX_SLOW_FAULTS_IN_A_ROW
                || count($this->faults[$connection]) >= self::MAX_FAULTS_IN_A_ROW
            ) {
                $this->refusals[$connection] = $reason;
            }

            throw new NotRetryable($reason);
        }
    }

    /** Drops the mark that keeps the last push from being repeated. */
    public function settle(bool $isUrgent): void
    {
        $this->lastMarks?->settle($isUrgent);
    }

    private function refusal(string $connection): ?string
    {
        $driver = $this->connections->driver($connection);
        try {
            if ($driver === 'redis') {
                // The driver's own connection would wait a minute for a hung server, with the job's row locked.
                $this->redis->use(
                    $this->connections->redisConnection($connection),
                    static fn(Connection $redis): mixed => $redis->command('exists', ['queen-monitor']),
                );
            }
        } catch (Unanswered $fault) {
            return $fault->getMessage();
        }

        return match (true) {
            $driver === null => "There is no connection [{$connection}] in config/queue.php.",
            // Its push does nothing, so the job would be lost.
            !$this->connections->holdsJobs($connection)
                => "It ran on the connection [{$connection}], which has no queue.",
            default => null,
        };
    }
}
