<?php

declare(strict_types=1);

namespace QueenMonitor\Servers;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Support\Arr;
use Illuminate\Support\ConfigurationUrlParser;
use InvalidArgumentException;
use QueenMonitor\Settings\Settings;

/** Where each Redis connection of config/database.php leads. Nothing here connects. */
final readonly class RedisAddresses
{
    public function __construct(
        private Repository $config,
    ) {}

    /** Host and port. Null for a cluster, for Sentinel, and if there is no such connection. */
    public function server(string $name): ?string
    {
        $own = $this->parsed($name);
        $host = Settings::typed($own['path'] ?? $own['host'] ?? null);
        $host = (string) preg_replace('~^(\w+://)?(.*@)?~s', '', $host);

        return match (true) {
            $host === '' => null,
            str_starts_with($host, '/') => $host,
            default => "{$host}:" . (int) ($own['port'] ?? 6379),
        };
    }

    /** What `Deadline` knows the connection's server by. */
    public function identity(string $name): string
    {
        return 'redis ' . ($this->server($name) ?? $name);
    }

    /** Equal for connections that see the same keys. */
    public function keyspace(string $name): string
    {
        $own = $this->parsed($name);
        $prefix =
            $own['prefix'] ?? Arr::get($own, 'options.prefix') ?? $this->config->get('database.redis.options.prefix');

        return $this->identity($name) . ' ' . (int) ($own['database'] ?? 0) . ' ' . Settings::typed($prefix);
    }

    /** False while the connection is as Laravel ships it, which says nothing of whether there is a Redis. */
    public function isSetUp(string $name): bool
    {
        return (
            $this->config->has("database.redis.clusters.{$name}")
            || $this->parsed($name) !== []
            && $this->server($name) !== '127.0.0.1:6379'
            || $this->passwords($name) !== []
        );
    }

    /** @return array<array-key, mixed> */
    public function passwords(string $name): array
    {
        return array_filter(Arr::wrap($this->parsed($name)['password'] ?? null));
    }

    /** @return array<array-key, mixed> */
    private function parsed(string $name): array
    {
        /** @var array<string, mixed> $own */
        $own = (array) (((array) $this->config->get('database.redis'))[$name] ?? []);
        try {
            return (new ConfigurationUrlParser())->parseConfiguration($own);
        } catch (InvalidArgumentException) {
            return [];
        }
    }
}
