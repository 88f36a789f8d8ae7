<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Closure;
use Illuminate\Contracts\Cache\Repository;
use Illuminate\Contracts\Foundation\Application;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Request;
use QueenMonitor\Servers\BoundedCache;
use QueenMonitor\Servers\Store\StoreChoice;
use Throwable;

/** Keeps reports in the application's cache for a moment. When that cache is broken, pages read the store. */
final class ReportCache
{
    public const SECONDS = 15;

    /** After one fault the cache is left alone, so that a page waits for one timeout at most. */
    private bool $isBroken = false;

    public function __construct(
        private readonly Application $app,
        private readonly BoundedCache $cache,
    ) {}

    /**
     * @param Request<mixed> $request
     * @return array{read_at: int, report: string}|null
     */
    public function get(Request $request): ?array
    {
        $text = $this->use(fn(Repository $cache): mixed => $cache->get($this->key($request)));
        /** @var array{read_at: int, report: string}|null $kept */
        $kept = is_string($text) ? json_decode($text, true) : null;

        return is_string($kept['report'] ?? null) && is_int($kept['read_at'] ?? null) ? $kept : null;
    }

    /** @param Request<mixed> $request */
    public function put(Request $request, string $report): void
    {
        $kept = (string) json_encode(['read_at' => Carbon::now()->getTimestamp(), 'report' => $report]);
        $this->use(fn(Repository $cache): bool => $cache->put($this->key($request), $kept, self::SECONDS));
    }

    /** @param Closure(Repository): mixed $work */
    private function use(Closure $work): mixed
    {
        try {
            return $this->isBroken ? null : $this->cache->use($work);
        } catch (Throwable) {
            $this->isBroken = true;

            return null;
        }
    }

    /**
     * Hosts and applications that share a cache need not share a store.
     *
     * @param Request<mixed> $request
     */
    private function key(Request $request): string
    {
        $reader = [gethostname(), $this->app->basePath(), $this->app->make(StoreChoice::class)->driver()];

        return $this->cache->ownKey('dashboard:' . hash('sha256', serialize([$reader, $request])));
    }
}
