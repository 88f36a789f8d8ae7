<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Locks;

use Illuminate\Contracts\Config\Repository;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Names;
use QueenMonitor\Servers\RedisAddresses;
use QueenMonitor\Settings\Settings;

/** What config/cache.php says of the stores that may hold locks. Nothing here connects. */
final readonly class LockStores
{
    public function __construct(
        private Repository $config,
        private Connections $queues,
        private RedisAddresses $addresses,
    ) {}

    /** The default store, or the first that a failover tries. */
    public function usual(): string
    {
        $default = Settings::typed($this->config->get('cache.default'));

        return Names::listed($this->config->get("cache.stores.{$default}.stores"))[0] ?? $default;
    }

    /** @return list<string> The usual one first. A job's `uniqueVia()` can name any of the others. */
    public function listable(): array
    {
        $names = array_map(strval(...), [$this->usual(), ...array_keys((array) $this->config->get('cache.stores'))]);
        $isListable = fn(string $name): bool => match ($this->option($name, 'driver')) {
            'database' => true,
            'redis' => $this->hasRedis($name),
            default => false,
        };

        return array_values(array_filter(array_unique($names), $isListable));
    }

    public function connection(string $store): string
    {
        return $this->option($store, 'lock_connection') ?: $this->option($store, 'connection');
    }

    public function option(string $store, string $name): string
    {
        return Settings::typed($this->config->get("cache.stores.{$store}.{$name}"));
    }

    /** Whatever listens on Redis's usual port is left alone, unless the application has some use for a Redis. */
    private function hasRedis(string $store): bool
    {
        $drivers = [
            $this->option($this->usual(), 'driver'),
            $this->queues->driver($this->queues->default()),
            $this->config->get('session.driver'),
        ];

        return in_array('redis', $drivers, true) || $this->addresses->isSetUp($this->connection($store) ?: 'default');
    }
}
