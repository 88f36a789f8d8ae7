<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

/** Which store this application uses. */
final class StoreChoice
{
    public function __construct(
        private readonly Settings $settings,
        private readonly SpoolFolder $folder,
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

    /** Holds the spool and the SQLite file. */
    public function folder(): string
    {
        return $this->folder->path;
    }

    /**
     * @return array<string, mixed>
     * @throws InvalidSetting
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
     * @throws InvalidSetting
     */
    private function queen(): array
    {
        $broker = $this->brokers->of((string) $this->settings->string('queen.connection'));
        $tagsConnection = (string) $this->settings->string('tags.connection');
        $tagsBroker = $this->brokers->isQueen($tagsConnection) ? $this->brokers->of($tagsConnection) : $broker;

        return [
            'broker' => $broker,
            'namespace' => $this->settings->string('queen.namespace'),
            'tags_broker' =>
                $tagsBroker['urls'] === [] || json_encode($tagsBroker) === json_encode($broker) ? null : $tagsBroker,
            'tags_namespace' => $this->settings->string('tags.namespace'),
        ];
    }
}
