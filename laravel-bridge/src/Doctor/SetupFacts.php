<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

use Closure;
use Illuminate\Console\Scheduling\Schedule;
use Illuminate\Contracts\Cache\Repository;
use Illuminate\Contracts\Foundation\Application;
use QueenMonitor\Alerts\Judge;
use QueenMonitor\Alerts\Routes\MailRoute;
use QueenMonitor\Alerts\Routes\Route;
use QueenMonitor\Alerts\Routes\Routes;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\Diagnosis;
use QueenMonitor\Native\Requests\HistoryState;
use QueenMonitor\Native\Requests\Setup;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Recording\WorkerProfile;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Connections;
use QueenMonitor\Servers\Store\StoreChoice;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Access;
use QueenMonitor\Settings\ApplicationName;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Queues\ManagedQueues;
use QueenMonitor\Wording\HistoryNotices;
use Throwable;

/** Gathers the facts that only Laravel has, for one run of the doctor. */
final class SetupFacts
{
    /** @var array<string, Throwable> */
    private array $faults = [];

    public function __construct(
        private readonly Application $app,
        private readonly Settings $settings,
        private readonly StoreChoice $store,
        private readonly Reports $reports,
        private readonly Routes $routes,
    ) {}

    public function gather(): Setup
    {
        [$fleet, $storeFault] = [null, null];
        try {
            // First, because it publishes and folds, which is when losses come to light.
            $fleet = $this->reports->fleet();
        } catch (Unavailable $fault) {
            $storeFault = $fault;
        }
        $history = $this->attempt('history', fn(): HistoryState|Diagnosis|null => $this->history($storeFault));
        $redis = $this->attempt('Redis eviction', fn(): array => $this->app->make(RedisFacts::class)->gather($fleet));
        $judgement = $this->app->make(Judge::class)->current($this->reports);
        $restart = $this->attempt('restart signal', $this->lastRestart(...));
        $channel = $this->settings->string('log_channel');
        $routes = $this->routes->toPeople();
        $usesMail = array_filter($routes, static fn(Route $route): bool => $route instanceof MailRoute) !== [];
        [$queue, $cache, $mailer] = array_map(Settings::typed(...), [
            config('queue.default'),
            config('cache.default') ?? 'null',
            config('mail.default'),
        ]);

        return new Setup(
            application: $this->app->make(ApplicationName::class)->inWords(),
            whyNotCounting: $this->settings->bool('counting') ? null : $this->settings->whyNotCounting(),
            tokenLengths: $this->settings->bool('metrics.enabled')
                ? [strlen($this->settings->string('metrics.token') ?? ''), Access::MIN_TOKEN_LENGTH]
                : null,
            logChannel: $channel === null ? null : [$channel, config("logging.channels.{$channel}") !== null],
            queue: [$queue, (string) config("queue.connections.{$queue}.driver")],
            cache: [$cache, (string) config("cache.stores.{$cache}.driver", $cache)],
            mailer: $usesMail ? [$mailer, (string) config("mail.mailers.{$mailer}.transport")] : null,
            storeDriver: $this->store->driver(),
            storeFault: $storeFault === null ? null : new Diagnosis($storeFault->cause, $storeFault->cure),
            storeFaultKind: $storeFault?->kind,
            history: $history instanceof HistoryState ? $history : null,
            historyFault: $history instanceof Diagnosis ? $history : null,
            redisServers: $redis ?? [],
            isScheduled: $this->attempt('schedule', $this->isScheduled(...)),
            routes: array_keys($routes),
            hasWrongRoute: $this->routes->problems() !== [],
            privateCacheDrivers: BoundedCache::PER_PROCESS_DRIVERS,
            managedConnections: array_values(array_filter(
                $this->app->make(Connections::class)->names(),
                $this->app->make(ManagedQueues::class)->includes(...),
            )),
            lastRestart: is_int($restart) ? $restart : 0,
            cacheFault: $restart instanceof Diagnosis ? $restart : null,
            shutdownGraceSeconds: $this->settings->int('shutdown_grace'),
            failedJobs: $this->attempt('failed jobs', $this->app->make(FailedJobFacts::class)->gather(...)),
            findings: $judgement->findings,
            checkedAt: $judgement->checkedAt,
        );
    }

    /** @return array<string, Throwable> What could not be gathered, and why. */
    public function faults(): array
    {
        return $this->faults;
    }

    /**
     * @template T
     * @param Closure(): T $gather
     * @return T|null
     */
    private function attempt(string $part, Closure $gather): mixed
    {
        try {
            return $gather();
        } catch (Throwable $fault) {
            $this->faults[$part] = $fault;

            return null;
        }
    }

    /** Null if it is off, or if the store's fault is the history's too. */
    private function history(?Unavailable $storeFault): HistoryState|Diagnosis|null
    {
        $sharesFault =
            $storeFault !== null && ($storeFault->kind === 'settings' || $this->store->driver() === 'database');
        if ($sharesFault || !$this->settings->bool('history.enabled')) {
            return null;
        }
        try {
            $coverage = $this->reports->history(limit: 1)->coverage;
        } catch (Unavailable $fault) {
            return new Diagnosis($fault->cause, $fault->cure);
        }

        return new HistoryState(
            place: $this->store->historyInWords(),
            bytes: $coverage->bytes,
            missing: HistoryNotices::missing($coverage),
            isWritable: $coverage->writeFault === null,
            isOfOneHost: $coverage->onlyHost !== null,
        );
    }

    private function lastRestart(): int|Diagnosis
    {
        $read = static fn(Repository $cache): int => max(0, (int) $cache->get(WorkerProfile::RESTART_KEY));
        try {
            return $this->app->make(BoundedCache::class)->use($read);
        } catch (Unanswered $fault) {
            return new Diagnosis($fault->cause, $fault->cure);
        }
    }

    /** Null in a web request, which does not load the schedule. */
    private function isScheduled(): ?bool
    {
        if (!$this->app->runningInConsole()) {
            return null;
        }
        foreach ($this->app->make(Schedule::class)->events() as $event) {
            $command = (string) $event->command;
            if (
                str_contains($command, 'queen:check')
                && !str_contains($command, '--test')
                && $event->runsInEnvironment((string) config('app.env'))
            ) {
                return true;
            }
        }

        return false;
    }
}
