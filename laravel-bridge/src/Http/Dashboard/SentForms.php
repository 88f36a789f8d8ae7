<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Illuminate\Contracts\Cache\Repository;
use QueenMonitor\Native\Answers\FormAnswer;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Budget;
use QueenMonitor\Servers\Unanswered;

/** Lets a form act once. The store decides which sending is the first, and while that is down, the cache. */
final readonly class SentForms
{
    /** For the first sending to finish. */
    private const PATIENCE_SECONDS = 10;

    private const CACHED_SECONDS = 3600;

    public function __construct(
        private Reports $reports,
        private BoundedCache $cache,
    ) {}

    /** What an earlier sending was told, or null if this one is to act. */
    public function earlierAnswer(string $key): ?FormAnswer
    {
        $untold = new FormAnswer('', null);
        try {
            for ($budget = new Budget(self::PATIENCE_SECONDS); !$budget->isSpent(); usleep(100_000)) {
                $sent = $this->reports->sendForm(key: $key);
                if ($sent->isFirst || $sent->answer !== null) {
                    return $sent->answer;
                }
            }

            return $untold;
        } catch (Unavailable) {
            return $this->isFirstInCache($key) ? null : $untold;
        }
    }

    /** @param ?FormAnswer $answer Null if it changed nothing, and so may be sent again. */
    public function keepAnswer(string $key, ?FormAnswer $answer): void
    {
        try {
            $this->reports->answerForm(key: $key, answer: $answer);
        } catch (Unavailable) {
            $forget = static fn(Repository $cache): bool => $answer === null && $cache->forget(self::cached($key));
            rescue(fn(): bool => $this->cache->use($forget), report: false);
        }
    }

    /** With neither store nor cache, an action must still be possible. */
    private function isFirstInCache(string $key): bool
    {
        try {
            return $this->cache->use(
                static fn(Repository $cache): bool => (
                    $cache->add(self::cached($key), 1, self::CACHED_SECONDS) || !$cache->has(self::cached($key))
                ),
            );
        } catch (Unanswered) {
            return true;
        }
    }

    private static function cached(string $key): string
    {
        return "queen-monitor:sent-form:{$key}";
    }
}
