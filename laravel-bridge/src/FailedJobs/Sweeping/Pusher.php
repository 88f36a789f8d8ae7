<?php

declare(strict_types=1);

namespace QueenMonitor\FailedJobs\Sweeping;

use Illuminate\Contracts\Events\Dispatcher;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Queue\Events\JobRetryRequested;
use Illuminate\Redis\Connections\Connection;
use QueenMonitor\FailedJobs\Row;
use QueenMonitor\Queues\Connections;
use QueenMonitor\Servers\BoundedRedis;
use QueenMonitor\Servers\Unanswered;
use Throwable;

/** Puts failed jobs back on their queues, and gives up on a connection whose server is down. */
final class Pusher
{
    /** One push may fail for a reason of its job's, such as its size. */
    private const MAX_FAULTS_IN_A_ROW = 3;

    private readonly LaravelsRetry $retry;

    /** @var array<string, ?string> By connection, why nothing is pushed to it. */
    private array $refusals = [];

    /** @var array<string, int> */
    private array $faults = [];

    public function __construct(
        Application $app,
        private readonly Dispatcher $events,
        private readonly Connections $connections,
        private readonly BoundedRedis $redis,
    ) {
        $this->retry = new LaravelsRetry();
        $this->retry->setLaravel($app);
    }

    /**
     * All that can be known before the job is taken.
     *
     * @throws Unfit
     */
    public function check(Row $row, string $payload): void
    {
        if (!array_key_exists($row->connection, $this->refusals)) {
            $this->refusals[$row->connection] = $this->refusal($row->connection);
        }
        $decoded = json_decode($payload, true);
        $class = data_get($decoded, 'data.commandName');
        $flaw = match (true) {
            !is_string(data_get($decoded, 'job')) => 'Its payload is damaged.',
            is_string($class) && !class_exists($class) => "Its class {$class} no longer exists.",
            default => $this->refusals[$row->connection],
        };
        if ($flaw !== null) {
            throw new Unfit($flaw);
        }
    }

    /** @throws Unfit */
    public function push(Row $row, string $payload): void
    {
        $before = $this->faults[$row->connection] ?? 0;
        try {
            $record = $row->record($payload);
            $this->events->dispatch(new JobRetryRequested($record));
            $this->retry->push($record);
            $this->faults[$row->connection] = 0;
        } catch (Unfit $unfit) {
            throw $unfit;
        } catch (Throwable $fault) {
            $reason = "The connection [{$row->connection}] did not take it (" . Unanswered::quote($fault) . ').';
            $this->faults[$row->connection] = $before + 1;
            if (($before + 1) >= self::MAX_FAULTS_IN_A_ROW) {
                $this->refusals[$row->connection] = $reason;
            }

            throw new Unfit($reason);
        }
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
            return $fault->withCure();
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
