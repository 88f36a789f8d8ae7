<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Illuminate\Contracts\Config\Repository;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Version\ExtensionVersion;

/** What config/queue.php says of each connection. Nothing here connects. */
final class Connections
{
    /** These run a job in the process that dispatched it, or drop it. */
    private const DRIVERS_WITHOUT_QUEUE = ['sync', 'deferred', 'background', 'null'];

    public function __construct(
        private readonly Repository $config,
        private readonly RedisAddresses $redis,
    ) {}

    /** @return list<string> */
    public function names(): array
    {
        return array_map(strval(...), array_keys($this->all()));
    }

    public function default(): string
    {
        return Names::listed($this->config->get('queue.default'))[0] ?? 'null';
    }

    /** Equal for connections that keep their jobs in the same place, such as two that differ only in `retry_after`. */
    public function place(string $connection): string
    {
        $server = $this->option($connection, 'connection');

        return serialize(match ($this->driver($connection)) {
            'database' => [$server ?? $this->config->get('database.default'), $this->option($connection, 'table')],
            'redis' => [$this->redis->keyspace($this->redisConnection($connection))],
            default => $connection,
        });
    }

    /** The connection of config/database.php that a Redis queue connection uses. */
    public function redisConnection(string $connection): string
    {
        return Names::listed($this->option($connection, 'connection'))[0] ?? 'default';
    }

    public function option(string $connection, string $key): mixed
    {
        return $this->all()[$connection][$key] ?? null;
    }

    /** After how many seconds a running job is handed out again, as the driver's connector works it out. Null for never. */
    public function retryAfter(string $connection): ?int
    {
        $queen = fn(string $key): mixed => $this->option($connection, $key) ?? $this->config->get("queen.{$key}");
        $seconds = match ($this->driver($connection)) {
            'database', 'redis', 'beanstalkd' => $this->option($connection, 'retry_after') ?? 60,
            // Queen's supervisor gives each pool its own value, through the environment.
            'queen' => $queen('lease_renewal') === true
                ? null
                : (getenv('QUEEN_LARAVEL_RETRY_AFTER') ?: $queen('retry_after') ?? 90),
            default => $this->option($connection, 'retry_after'),
        };

        return is_numeric($seconds) ? max(0, (int) $seconds) : null;
    }

    /** What SQS appends to a queue's name. Laravel Cloud's driver keeps it one level down. */
    public function suffix(string $connection): string
    {
        return Settings::typed(
            $this->option($connection, 'suffix') ?? data_get($this->option($connection, 'connection'), 'suffix'),
        );
    }

    /** The name that workers count a queue under, which for SQS may be written as a URL. */
    public function queueName(string $connection, string $written): string
    {
        return self::nameWithout($this->suffix($connection), $written);
    }

    /** As `queueName()`, for a caller with many queues that has read the connection's suffix once. */
    public static function nameWithout(string $suffix, string $written): string
    {
        return ExtensionVersion::fits() ? \queen_monitor_queue_name($written, $suffix) : $written;
    }

    /** The reverse of `queueName()`: the queue's URL, where the connection has one for it. */
    public function spelling(Target $target): string
    {
        $isIt = fn(string $written): bool => $this->queueName($target->connection, $written) === $target->queue;

        return array_values(array_filter($this->defaultQueues($target->connection), $isIt))[0] ?? $target->queue;
    }

    /** Null if there is no such connection. */
    public function driver(string $connection): ?string
    {
        return $connection === 'null' ? 'null' : Names::listed($this->option($connection, 'driver'))[0] ?? null;
    }

    public function holdsJobs(string $connection): bool
    {
        return !in_array($this->driver($connection), self::DRIVERS_WITHOUT_QUEUE, true);
    }

    /** @return list<string> */
    public function defaultQueues(string $connection): array
    {
        return Names::listed($this->option($connection, 'queue'), 'default');
    }

    /**
     * Where a job dispatched on the connection can end up.
     *
     * @return list<string>
     */
    public function destinations(string $connection): array
    {
        return (
            $this->driver($connection) === 'failover'
                ? Names::listed($this->option($connection, 'connections'))
                : [$connection]
        );
    }

    /** Where a worker of the connection takes its jobs from: a failover connection has none of its own. */
    public function source(string $connection): string
    {
        return $this->destinations($connection)[0] ?? $connection;
    }

    /** @return list<array{string, string}> each connection that is another name for its source, and that source */
    public function aliases(): array
    {
        $aliases = [];
        foreach ($this->names() as $name) {
            if ($this->source($name) !== $name) {
                $aliases[] = [$name, $this->source($name)];
            }
        }

        return $aliases;
    }

    /** @return array<array-key, array<array-key, mixed>> */
    private function all(): array
    {
        return array_filter((array) $this->config->get('queue.connections'), is_array(...));
    }
}
