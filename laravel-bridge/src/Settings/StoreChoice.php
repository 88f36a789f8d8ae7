<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Native\Unavailable;

/** Which store this application uses. */
final class StoreChoice
{
    public function __construct(
        private readonly Application $app,
        private readonly Settings $settings,
        private readonly Brokers $brokers,
        private readonly RedisSettings $redis,
    ) {}

    public function driver(): string
    {
        $hasBroker =
            ($this->settings->string('queen.url') ?? $this->settings->string('queen.urls')) !== null
            || $this->brokers->isQueen((string) $this->settings->string('queen.connection'));

        return $this->settings->string('store') ?? ($hasBroker ? 'queen' : 'sqlite');
    }

    public function redisConnection(): string
    {
        return (string) $this->settings->string('redis.connection');
    }

    /** Holds the spool and the SQLite file. A relative path starts at the application's root. */
    public function folder(): string
    {
        $path = $this->settings->string('path') ?? $this->app->storagePath('queen-monitor');

        return str_starts_with($path, '/') ? $path : $this->app->basePath($path);
    }

    /**
     * @return array<string, mixed>
     * @throws Unavailable
     */
    public function forExtension(): array
    {
        $driver = $this->driver();

        return [
            'driver' => $driver,
            ...match ($driver) {
                'queen' => $this->queen(),
                'redis' => $this->redis->of($this->redisConnection()),
                default => ['path' => "{$this->folder()}/monitor.sqlite"],
            },
        ];
    }

    /**
     * @return array<string, mixed>
     * @throws Unavailable
     */
    private function queen(): array
    {
        $broker = $this->brokers->of((string) $this->settings->string('queen.connection'));
        $tagsBroker = $this->brokers->of((string) $this->settings->string('tags.connection'));

        return [
            'broker' => $broker,
            'namespace' => $this->settings->string('queen.namespace'),
            'tags_broker' =>
                $tagsBroker['urls'] === [] || json_encode($tagsBroker) === json_encode($broker) ? null : $tagsBroker,
            'tags_namespace' => $this->settings->string('tags.namespace'),
        ];
    }
}
