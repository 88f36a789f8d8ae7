<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Container\Container;
use Illuminate\Contracts\Queue\Job;
use Illuminate\Database\Connection;
use Illuminate\Database\DatabaseManager;
use Illuminate\Mail\MailManager;
use Illuminate\Queue\Jobs\SyncJob;
use Illuminate\Redis\Connections\Connection as RedisConnection;
use Illuminate\Redis\Connections\PredisConnection;
use Illuminate\Redis\RedisManager;
use Illuminate\View\Factory;
use Redis;

/** Fails a job that was stopped, and makes its worker fit for the next one. */
final readonly class StoppedJobs
{
    private int $outputLevel;

    /** Make it before the first job. */
    public function __construct(
        private Container $container,
    ) {
        // The extension cannot load a class in the middle of a job.
        // @mago-expect analysis:unused-statement It loads the class.
        class_exists(JobStopped::class);
        $this->outputLevel = ob_get_level();
    }

    public function fail(JobStopped $exception, Job $job, ?object $command = null): void
    {
        $this->tidyUp();
        try {
            $job->fail($exception);
        } finally {
            // A middleware that catches the exception would release the job, and so put a copy on the queue.
            if ($command !== null && method_exists($command, 'setJob')) {
                $standIn = new SyncJob(
                    $this->container,
                    $job->getRawBody(),
                    $job->getConnectionName(),
                    $job->getQueue(),
                );
                $standIn->delete();
                $command->setJob($standIn);
            }
        }
    }

    /** No `catch` has run, so no transaction was rolled back, and a connection may have been cut in mid-reply. */
    public function tidyUp(): void
    {
        $made = fn(string $name): mixed => $this->container->resolved($name) ? $this->container->make($name) : null;
        [$database, $redis, $mail, $views] = array_map($made, ['db', 'redis', 'mail.manager', 'view']);
        foreach ($database instanceof DatabaseManager ? $database->getConnections() : [] as $connection) {
            self::reset($connection);
        }
        if ($redis instanceof RedisManager) {
            self::resetAll($redis);
        }
        if ($mail instanceof MailManager) {
            $mail->forgetMailers();
        }
        if ($views instanceof Factory) {
            $views->flushState();
        }
        for ($level = ob_get_level(); $level > $this->outputLevel; $level--) {
            ob_end_clean();
        }
    }

    /** A lock keeps the connection that it was taken on, and is released after this. So each is left fit for use. */
    private static function resetAll(RedisManager $redis): void
    {
        /** @var array<string, RedisConnection> $connections */
        $connections = (array) $redis->connections();
        foreach ($connections as $name => $connection) {
            $client = $connection->client();
            rescue(static fn(): mixed => match (true) {
                $connection instanceof PredisConnection => $connection->command('disconnect'),
                $client instanceof Redis && $client->getMode() !== Redis::ATOMIC => $client->discard(),
                default => null,
            }, report: false);
            $redis->purge($name);
        }
    }

    private static function reset(Connection $connection): void
    {
        rescue(static fn(): mixed => $connection->transactionLevel() > 0
            ? $connection->rollBack(0)
            : null, report: false);
        $pdo = $connection->getRawPdo();
        // SQLite has no socket, and a database in memory would be lost.
        if ($connection->getDriverName() !== 'sqlite') {
            $connection->disconnect();
        } elseif ($pdo instanceof \PDO && $pdo->inTransaction()) {
            $pdo->rollBack();
        }
    }
}
