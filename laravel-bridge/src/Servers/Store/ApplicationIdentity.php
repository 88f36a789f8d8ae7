<?php

declare(strict_types=1);

namespace QueenMonitor\Servers\Store;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\Arr;
use Illuminate\Support\ConfigurationUrlParser;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\RedisAddresses;
use QueenMonitor\Settings\ApplicationName;
use QueenMonitor\Settings\Settings;

/** The facts by which the extension tells this application from others on the same store. Nothing here connects. */
final readonly class ApplicationIdentity
{
    /** The options that say where a server is, and which part of it is meant. None is a credential. */
    private const PLACE = ['host', 'port', 'unix_socket', 'database', 'search_path', 'prefix', 'suffix', 'vhost'];

    public function __construct(
        private Application $app,
        private Repository $config,
        private Settings $settings,
        private ApplicationName $name,
        private Connections $connections,
        private RedisAddresses $redis,
        private Brokers $brokers,
    ) {}

    /** @return array<string, mixed>|null Null for a file in the application's own folder, which nobody shares. */
    public function in(mixed $driver): ?array
    {
        if ($driver === 'sqlite' && $this->settings->string('path') === null) {
            return null;
        }
        $host = $this->settings->string('hostname') ?? (string) gethostname();

        return [...$this->name->facts(), 'queue' => $this->queue(), 'location' => "{$host}:{$this->app->basePath()}"];
    }

    /** Hosts that take jobs from one queue run each other's jobs. Empty if there is none, or it cannot be told. */
    private function queue(): string
    {
        $connection = $this->connections->source($this->connections->default());
        $find = fn(): ?array => $this->connections->holdsJobs($connection) ? $this->place($connection) : null;
        $place = rescue($find, report: false);
        $queue = [$this->connections->driver($connection), $place, $this->connections->defaultQueues($connection)];

        return $place === null ? '' : substr(hash('sha256', serialize($queue)), 0, 16);
    }

    /** @return array<array-key, mixed> */
    private function place(string $connection): array
    {
        $option = fn(string $key): mixed => $this->connections->option($connection, $key);

        return match ($this->connections->driver($connection)) {
            'database' => [$this->database(Settings::typed($option('connection'))), $option('table')],
            'redis' => [$this->redis->keyspace($this->connections->redisConnection($connection))],
            'queen' => [
                array_map(self::server(...), $this->brokers->of($connection)['urls']),
                $this->brokers->consumerGroup($connection),
            ],
            'cloud' => self::placeIn((array) $option('connection')),
            default => self::placeIn((array) $this->config->get("queue.connections.{$connection}")),
        };
    }

    /** @return array<array-key, string> */
    private function database(string $name): array
    {
        $name = $name === '' ? Settings::typed($this->config->get('database.default')) : $name;
        /** @var array<string, mixed> $written */
        $written = (array) $this->config->get("database.connections.{$name}");
        $own = (new ConfigurationUrlParser())->parseConfiguration($written);
        $write = (array) ($own['write'] ?? []);
        $place = self::placeIn(array_replace($own, (array) ($write[0] ?? $write)));

        // Each release of a deploy has its own link to the one file.
        return ($own['driver'] ?? null) === 'sqlite' ? [realpath($place[3]) ?: $place[3], $place[5]] : $place;
    }

    /**
     * @param array<array-key, mixed> $options
     * @return list<string>
     */
    private static function placeIn(array $options): array
    {
        return array_map(static fn(string $key): string => Settings::typed($options[$key] ?? null), self::PLACE);
    }

    /** @return array<array-key, mixed> */
    private static function server(string $url): array
    {
        return Arr::only((array) parse_url($url), ['host', 'port']);
    }
}
