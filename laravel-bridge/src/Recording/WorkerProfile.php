<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Contracts\Cache\Factory;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Queue\Worker;
use Illuminate\Queue\WorkerOptions;
use QueenMonitor\Native\Requests\WorkerStart;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Settings\Settings;
use Symfony\Component\Console\Input\InputInterface;
use Throwable;

/** What the worker that is calling us really runs with. */
final class WorkerProfile
{
    /** Where `queue:restart` leaves its time, in the default cache. */
    public const RESTART_KEY = 'illuminate:queue:restart';

    public function __construct(
        private readonly Repository $config,
        private readonly Connections $connections,
        private readonly Factory $cache,
        private readonly Settings $settings,
    ) {}

    /** Read from the worker's own call, because no event carries it in every Laravel version, or under `--once`. */
    public function current(): WorkerStart
    {
        /** @var list<array{function: string, object?: object, args?: list<mixed>}> $frames */
        $frames = debug_backtrace(DEBUG_BACKTRACE_PROVIDE_OBJECT, 32);
        foreach ($frames as $frame) {
            [$connection, $queues, $options] = ($frame['args'] ?? []) + ['', '', null];
            $isLoop = in_array($frame['function'], ['daemon', 'runNextJob'], true);
            if ($isLoop && ($frame['object'] ?? null) instanceof Worker && $options instanceof WorkerOptions) {
                return $this->describe(
                    (string) $connection,
                    (string) $queues,
                    $options,
                    $frame['function'] !== 'daemon',
                );
            }
        }

        return new WorkerStart(once: true);
    }

    public function ofListenCommand(InputInterface $input): WorkerStart
    {
        $connection = (string) ($input->getArgument('connection') ?: $this->connections->default());
        $queues = (string) ($input->getOption('queue') ?: implode(',', $this->connections->defaultQueues($connection)));

        $options = new WorkerOptions(
            name: (string) $input->getOption('name'),
            memory: (int) $input->getOption('memory'),
            timeout: (int) $input->getOption('timeout'),
            maxTries: (int) $input->getOption('tries'),
        );

        return $this->describe($connection, $queues, $options, once: true, listens: true);
    }

    private function describe(
        string $connection,
        string $queues,
        WorkerOptions $options,
        bool $once,
        bool $listens = false,
    ): WorkerStart {
        $connection = $this->connections->source($connection);
        $cacheStore = Settings::typed($this->config->get('cache.default'));
        $count = static fn(mixed $option): int => max(0, (int) $option);

        return new WorkerStart(
            connection: $connection,
            queues: array_values(array_unique(explode(',', $queues))),
            name: Settings::typed($options->name),
            once: $once,
            listens: $listens,
            timeout: $count($options->timeout),
            tries: $count($options->maxTries),
            maxJobs: $count($options->maxJobs),
            maxTime: $count($options->maxTime),
            memoryLimitMb: $count($options->memory),
            retryAfter: $this->connections->retryAfter($connection),
            afterCommit: filter_var($this->connections->option($connection, 'after_commit'), FILTER_VALIDATE_BOOL),
            cacheStore: $cacheStore,
            cacheDriver: Settings::typed($this->config->get("cache.stores.{$cacheStore}.driver")),
            lastRestart: $once ? null : $this->lastRestart(),
            blocks: match ($this->connections->driver($connection)) {
                'database' => false,
                'redis' => $this->connections->option($connection, 'block_for') !== null,
                default => true,
            },
            isUnderHorizon: in_array('horizon:work', $_SERVER['argv'] ?? [], true),
            canStop: PHP_SAPI === 'cli' && !$listens,
            enforcesTimeouts: !$once && $this->settings->bool('enforce_timeouts'),
        );
    }

    public function lastRestart(): ?int
    {
        try {
            $at = (int) $this->cache->store()->get(self::RESTART_KEY);

            return $at > 0 ? $at : null;
        } catch (Throwable) {
            return null;
        }
    }
}
