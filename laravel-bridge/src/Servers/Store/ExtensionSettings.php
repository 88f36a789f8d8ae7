<?php

declare(strict_types=1);

namespace QueenMonitor\Servers\Store;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Settings\ApplicationKeys;
use QueenMonitor\Settings\InvalidSetting;
use QueenMonitor\Settings\Release;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Settings\SpoolFolder;
use QueenMonitor\Version\ExtensionVersion;

/** All that the extension is told. It never reads the environment, which `config:cache` leaves empty. */
final class ExtensionSettings
{
    private const TEN_YEARS = 3650 * 86_400;

    public function __construct(
        private readonly Application $app,
        private readonly Repository $config,
        private readonly Settings $settings,
        private readonly StoreChoice $store,
        private readonly Brokers $brokers,
        private readonly Release $release,
        private readonly Connections $connections,
        private readonly ApplicationIdentity $identity,
        private readonly Extension $extension,
    ) {}

    /**
     * Opens nothing: the extension only keeps the settings until they are needed.
     *
     * @throws Unavailable
     */
    public function apply(): void
    {
        $this->extension->require();
        try {
            $refusal = \queen_monitor_configure(Extension::json($this->all()));
        } catch (InvalidSetting $invalid) {
            throw new Unavailable('settings', $invalid->cause, $invalid->cure);
        }
        if ($refusal !== null) {
            throw new Unavailable('settings', $refusal);
        }
    }

    /**
     * As `apply()`, but a store setting that cannot be used stops no recording. Gives what is wrong with it.
     *
     * @throws Unavailable
     */
    public function applyInWorker(): ?string
    {
        try {
            $this->apply();

            return null;
        } catch (Unavailable $fault) {
            if ($fault->kind !== 'settings') {
                throw $fault;
            }
            $settings = $this->despiteInvalidSettings();

            return \queen_monitor_configure(Extension::json($settings)) === null ? $fault->getMessage() : throw $fault;
        }
    }

    /**
     * @return array<string, mixed>
     * @throws InvalidSetting
     */
    public function all(): array
    {
        return $this->with($this->store->forExtension(), $this->supervisorStatus());
    }

    /**
     * For a worker whose store cannot be chosen. It records all the same, and the spool keeps it.
     *
     * @return array<string, mixed>
     */
    private function despiteInvalidSettings(): array
    {
        try {
            // What is wrong may concern only the supervisors, which no worker reads.
            $store = $this->store->forExtension();
        } catch (InvalidSetting $invalid) {
            $store = [...$invalid->forExtension(), 'meant' => $this->store->meantDriver()];
        }

        return $this->with($store, null);
    }

    /**
     * @param array<string, mixed> $store
     * @param array<string, mixed>|null $supervisorStatus
     * @return array<string, mixed>
     */
    private function with(array $store, ?array $supervisorStatus): array
    {
        return [
            'interface' => ExtensionVersion::EXPECTED,
            'application' => Settings::typed($this->config->get('app.name')),
            'folder' => $this->store->folder(),
            'temporary' => SpoolFolder::temporary(Settings::typed($this->config->get('app.key'))),
            'store' => $store,
            'identity' => $this->identity->in($store['driver']),
            'hostname' => $this->settings->string('hostname'),
            'release' => $this->release->name,
            'queue_groups' => $this->settings->queueGroups()->valid,
            'tag_retention_seconds' => $this->settings->bool('tags.enabled')
                ? min($this->settings->seconds('tags.retention_minutes'), self::TEN_YEARS)
                : null,
            'tag_keys' => $this->app->make(ApplicationKeys::class)->all(),
            'context_tags' => $this->contextTags(),
            'history' => $this->settings->bool('history.enabled') ? $this->history() : null,
            'profiling' => [
                'samples_per_second' => $this->settings->bool('sampler.enabled')
                    ? $this->settings->int('sampler.rate')
                    : 0,
            ],
            'events' => [
                'logs' => $this->settings->bool('events.logs'),
                'queries' => $this->settings->bool('events.queries'),
                'http' => $this->settings->bool('events.http'),
                'jobs' => $this->settings->bool('events.jobs'),
            ],
            'failure_messages' => $this->settings->bool('failure_messages'),
            'job_log' => $this->settings->string('log_channel') !== null,
            'base_path' => $this->app->basePath(),
            'connections' => (object) $this->connections(),
            'supervisor_status' => $supervisorStatus,
        ];
    }

    /** @return list<array{kind: string, key: string}> With the key that spatie/laravel-multitenancy has been given. */
    private function contextTags(): array
    {
        $key = $this->config->get('multitenancy.current_tenant_context_key');

        return [
            ...$this->settings->contextTags()->valid,
            ...(is_string($key) ? [['kind' => 'tenant', 'key' => $key]] : []),
        ];
    }

    /** @return array<string, array{retry_after: ?int, suffix: string}> */
    private function connections(): array
    {
        $described = [];
        foreach ($this->connections->names() as $name) {
            $described[$name] = [
                'retry_after' => $this->connections->retryAfter($name),
                'suffix' => $this->connections->suffix($name),
            ];
        }

        return $described;
    }

    /** @return array<string, mixed> */
    private function history(): array
    {
        $database = $this->store->historyDatabase();

        return [
            'database' => $database,
            'identity' => $this->identity->in($database['driver']),
            'success_days' => (int) ceil($this->settings->seconds('history.days') / 86_400),
            'failure_days' => (int) ceil($this->settings->seconds('history.failure_days') / 86_400),
            'max_bytes' => $this->settings->int('history.max_mb') << 20,
            'sampling' => $this->settings->sampling()->valid,
        ];
    }

    /**
     * @return array<string, mixed>|null
     * @throws InvalidSetting
     */
    private function supervisorStatus(): ?array
    {
        $key = $this->settings->string('supervisor_status.key');
        if ($key === null || !$this->settings->bool('supervisor_status.enabled')) {
            return null;
        }
        $broker = $this->brokers->of((string) $this->settings->string('supervisor_status.connection'));

        return [
            'broker' => ['read_token' => null] + $broker,
            'namespace' => $this->settings->string('supervisor_status.namespace'),
            'key' => $key,
        ];
    }
}
