<?php

declare(strict_types=1);

namespace QueenMonitor\Sources\Sight;

use Illuminate\Cache\FileStore;
use Illuminate\Contracts\Cache\Repository;
use QueenMonitor\Native\Answers\Sight;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Requests\RollCallAnswer;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Recording\RollCall;
use QueenMonitor\Recording\WorkerProfile;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Unanswered;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Sources\Queues\Facts\QueueFact;
use WeakMap;

/** Gathers what work leaves in Laravel's own tables and keys, and has the extension say how much of it the store saw. */
final class Coverage
{
    /** @var ?WeakMap<Reports, array<string, ?Sight>> By window. A page's verdict and its frame both ask. */
    private static ?WeakMap $known = null;

    public function __construct(
        private readonly FailedTraces $failed,
        private readonly ReservedTraces $reserved,
        private readonly RollCall $rollCall,
        private readonly BoundedCache $cache,
        private readonly Settings $settings,
    ) {}

    /**
     * @param list<QueueFact>|null $queues Without them, what the last look at the queues found stands.
     * @return ?Sight Null if counting is off, or the store cannot be read. Every report says that itself.
     */
    public function of(Reports $reports, string $window = '1h', ?array $queues = null): ?Sight
    {
        self::$known ??= new WeakMap();
        /** @var array<string, ?Sight> $known */
        $known = self::$known[$reports] ?? [];
        if ($queues !== null || !array_key_exists($window, $known)) {
            $known[$window] = $this->ask($reports, $window, $queues);
            self::$known[$reports] = $known;
        }

        return $known[$window];
    }

    /** @param list<QueueFact>|null $queues */
    private function ask(Reports $reports, string $window, ?array $queues): ?Sight
    {
        if (!$this->settings->bool('counting')) {
            return null;
        }
        try {
            // First, so that nothing is gathered for a store that is down, and this host's jobs are older than its send.
            $reports->fleet();
            $reserved = $this->reserved->on($queues ?? []);
            [$failed, $failedIsCut] = $this->failed->newest($window);
            [$rollCall, $restartedAt, $isLocal] = $this->fromTheCache();

            return $reports->sight(
                $window,
                $failed,
                $failedIsCut,
                $queues,
                $reserved,
                $rollCall,
                $restartedAt,
                $isLocal,
            );
        } catch (Unavailable) {
            return null;
        }
    }

    /**
     * The roll call, the last restart, and whether the cache is this host's alone. Empty while the cache is down,
     * which the verdict names for the pauses.
     *
     * @return array{list<RollCallAnswer>, ?int, bool}
     */
    private function fromTheCache(): array
    {
        try {
            return $this->cache->use(fn(Repository $cache): array => [
                array_map(RollCallAnswer::from(...), array_values($this->rollCall->read($cache->getStore()))),
                max(0, (int) $cache->get(WorkerProfile::RESTART_KEY)),
                $cache->getStore() instanceof FileStore,
            ]);
        } catch (Unanswered) {
            return [[], null, false];
        }
    }
}
