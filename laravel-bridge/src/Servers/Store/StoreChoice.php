<?php

declare(strict_types=1);

namespace QueenMonitor\Servers\Store;

use Illuminate\Contracts\Config\Repository;
use QueenMonitor\Settings\InvalidSetting;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Settings\SpoolFolder;

/** Which store this application uses, and where its history is. */
final class StoreChoice
{
    public function __construct(
        private readonly Settings $settings,
        private readonly SpoolFolder $folder,
        private readonly Brokers $brokers,
        private readonly RedisSettings $redis,
        private readonly DatabaseSettings $database,
        private readonly Repository $config,
    ) {}

    public function driver(): string
    {
        $hasBroker =
            ($this->settings->string('queen.url') ?? $this->settings->string('queen.urls')) !== null
            || $this->brokers->isQueen((string) $this->settings->string('queen.connection'));

        return $this->settings->string('store') ?? ($hasBroker ? 'queen' : 'sqlite');
    }

    /** Null if QUEEN_MONITOR_STORE means nothing. */
    public function meantDriver(): ?string
    {
        return $this->settings->problems('store') === [] ? $this->driver() : null;
    }

    public function redisConnection(): string
    {
        return (string) $this->settings->string('redis.connection');
    }

    /** Null unless one is named, or the store is a database. */
    public function databaseConnection(): ?string
    {
        $default = $this->driver() === 'database' ? Settings::typed($this->config->get('database.default')) : null;

        return $this->settings->string('database.connection') ?? $default;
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
        $this->requireValid('store', ...match ($driver) {
            'queen' => ['queen.connection', 'queen.namespace'],
            'redis' => ['redis.connection', 'queen.namespace'],
            'database' => ['database.connection'],
            default => [],
        });
        $own = match ($driver) {
            'queen' => $this->queen(),
            'redis' => $this->redis->of($this->redisConnection()),
            'database' => $this->database->of((string) $this->databaseConnection()),
            default => null,
        };

        return (
            $own === null
                ? ['driver' => 'sqlite', 'path' => "{$this->folder()}/monitor.sqlite"]
                : ['driver' => $driver, ...$own]
        );
    }

    /**
     * A connection that cannot be followed stops only the history, whose attempts then wait in the spool.
     *
     * @return array<string, mixed>
     */
    public function historyDatabase(): array
    {
        try {
            $this->requireValid('store', 'database.connection');
            $name = $this->databaseConnection();
            $server = $name === null ? null : $this->database->of($name);
        } catch (InvalidSetting $invalid) {
            return $invalid->forExtension();
        }

        return (
            $server === null
                ? ['driver' => 'sqlite', 'path' => "{$this->folder()}/history.sqlite"]
                : ['driver' => 'server', ...$server]
        );
    }

    /** Where the history is, for a person. */
    public function historyInWords(): string
    {
        return match (true) {
            !$this->settings->bool('history.enabled') => 'off',
            $this->historyDatabase()['driver'] === 'sqlite' => 'sqlite',
            default => "database [{$this->databaseConnection()}]",
        };
    }

    /** @throws InvalidSetting */
    private function requireValid(string ...$keys): void
    {
        $problem = $this->settings->problems(...$keys)[0] ?? null;
        if ($problem !== null) {
            throw new InvalidSetting($problem);
        }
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
