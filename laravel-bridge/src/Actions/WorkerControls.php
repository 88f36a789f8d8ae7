<?php

declare(strict_types=1);

namespace QueenMonitor\Actions;

use Illuminate\Contracts\Cache\Repository as CacheRepository;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Container\Container;
use Illuminate\Queue\QueueManager;
use Illuminate\Queue\Worker;
use Illuminate\Support\Facades\Artisan;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Recording\WorkerProfile;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use QueenMonitor\Sources\Queues\ManagedQueues;
use QueenMonitor\Sources\Queues\Pauses;
use QueenMonitor\Sources\Queues\QueueReport;

/** Pauses, resumes and restarts, by the flags in the cache that Laravel's own commands set. */
final readonly class WorkerControls
{
    public function __construct(
        private Container $container,
        private Repository $config,
        private BoundedCache $cache,
        private ManagedQueues $managed,
    ) {}

    /** @throws Unavailable */
    public function pause(Reports $reports, QueueFact $queue): Plan
    {
        $this->managed->refuseSignal($queue->connection, 'pause');
        $queues = $this->pausable();
        $this->requireKnown($reports, $queue);

        return Plan::ofOneStep(
            'pause',
            $queue->name(),
            new Preview("Pause {$queue->name()} until someone resumes it?"),
            static function () use ($queues, $queue): void {
                // A worker obeys only the name that it was started with.
                foreach ($queue->workedAs as [$connection, $name]) {
                    $queues->pause($connection, $name);
                }
            },
            "Paused {$queue->name()}. Its workers finish their jobs, and take no more.",
        );
    }

    /** @throws Unavailable */
    public function resume(Reports $reports, QueueFact $queue): Plan
    {
        $queues = $this->pausable();
        if ($queue->paused === false) {
            $this->requireKnown($reports, $queue);
        }
        $subject = $queue->isPausedWithAll() ? 'all queues' : $queue->name();

        return Plan::ofOneStep(
            'resume',
            $subject,
            new Preview("Resume {$subject}?"),
            static function () use ($queues, $queue): void {
                if ($queue->isPausedWithAll()) {
                    $queues->resumeAll();
                }
                foreach ($queue->workedAs as [$connection, $name]) {
                    $queues->resume($connection, $name);
                }
            },
            "Resumed {$subject}.",
        );
    }

    /** @throws Unavailable */
    public function restart(): Plan
    {
        $this->managed->refuseSignal(Settings::typed($this->config->get('queue.default')), 'restart');
        if ((get_class_vars(Worker::class)['restartable'] ?? true) === false) {
            throw new Unavailable(
                'invalid',
                'This application has told its workers not to look for the restart signal.',
            );
        }
        $this->requireCache();

        return Plan::ofOneStep(
            'restart',
            'all workers',
            new Preview('Restart all workers?'),
            static fn(): int => Artisan::call('queue:restart'),
            'Each worker stops after its job. Its supervisor must start it again.',
        );
    }

    /**
     * Laravel pauses any name, and a mistyped one would leave the real queue running.
     *
     * @throws Unavailable
     */
    private function requireKnown(Reports $reports, QueueFact $queue): void
    {
        if (!$queue->isInUse()) {
            $this->container->make(QueueReport::class)->gather($reports)->requireListed($queue);
        }
    }

    /** @throws Unavailable */
    private function pausable(): QueueManager
    {
        if (!Pauses::areObeyed()) {
            throw new Unavailable(
                'invalid',
                'Pausing needs Laravel 12.40 or later, with workers that look for pauses.',
            );
        }
        $this->requireCache();

        /** @var QueueManager */
        return $this->container->make('queue');
    }

    /** @throws Unavailable */
    private function requireCache(): void
    {
        $driver = $this->config->get(
            'cache.stores.' . Settings::typed($this->config->get('cache.default')) . '.driver',
        );
        if (in_array($driver, [...BoundedCache::PER_PROCESS_DRIVERS, null], true)) {
            throw new Unavailable(
                'invalid',
                'Workers are told through the cache, and they do not share this one. Set CACHE_STORE.',
            );
        }
        // Laravel's own connection would wait for a hung server.
        $this->cache->use(static fn(CacheRepository $cache): bool => $cache->has(WorkerProfile::RESTART_KEY));
    }
}
