<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Closure;
use Illuminate\Cache\FileStore;
use Illuminate\Contracts\Cache\Repository;
use Illuminate\Filesystem\Filesystem;
use Illuminate\Support\Facades\Cache;
use QueenMonitor\Native\Reports;
use QueenMonitor\Native\Unavailable;
use RuntimeException;
use Throwable;

/**
 * What the check remembers between runs, changed by compare-and-swap.
 *
 * The store decides between hosts. Each page is copied to the application's cache and to this host's disk, which take
 * over in that order when the store is down; the cache often goes down with it. The highest revision is the truth.
 *
 * @phpstan-type Page array{revision: int, value: array<array-key, mixed>}
 */
final class Notebook
{
    private const TTL_SECONDS = 8 * 86_400;
    private const CLAIM_SECONDS = 5;
    private const MAX_TRIES = 100;

    private bool $usesStore = true;

    /** @var array<string, Repository> */
    private array $copies;

    public function __construct(
        private readonly Reports $reports,
    ) {
        $this->copies = array_filter([
            'cache' => rescue(Cache::store(...), null, false),
            'disk' => Cache::repository(
                new FileStore(new Filesystem(), storage_path('framework/cache/queen-monitor'), 0o775),
            ),
        ]);
    }

    /** Spares a run one timeout for each page when the store is known to be down. */
    public function leaveStore(): void
    {
        $this->usesStore = false;
    }

    /** @return array<array-key, mixed> */
    public function read(string $name): array
    {
        return $this->newest($name)[0]['value'];
    }

    /**
     * Replaces a page by what `$change` makes of it. It is called again if another host was quicker.
     *
     * @param Closure(array<array-key, mixed>): array<array-key, mixed> $change
     * @return array{array<array-key, mixed>, array<array-key, mixed>} The page before and after.
     */
    public function update(string $name, Closure $change): array
    {
        for ($try = 0; $try < self::MAX_TRIES; $try++) {
            [$page, $version] = $this->newest($name);
            $next = ['revision' => $page['revision'] + 1, 'value' => $change($page['value'])];
            if ($next['value'] === $page['value']) {
                return [$page['value'], $next['value']];
            }

            if ($this->swapInStore($name, $next, $version) ?? $this->claimInCopy($name, $next['revision'])) {
                $this->onEachCopy(static fn(Repository $copy): bool => $copy->put(
                    self::key($name),
                    $next,
                    self::TTL_SECONDS,
                ));

                return [$page['value'], $next['value']];
            }
            usleep(random_int(20_000, 120_000));
        }

        throw new RuntimeException('Other runs of queen:check-waits kept changing the record of sent alerts.');
    }

    /**
     * How long each subject has been on a page at every run. Those left out are forgotten.
     *
     * @param array<array-key> $subjects
     * @return array<int>
     */
    public function secondsSeen(string $name, array $subjects): array
    {
        $now = now()->getTimestamp();
        $seen = array_fill_keys($subjects, $now);
        /** @var array<int> $since */
        $since = $this->update($name, static fn(array $known): array => array_intersect_key($known, $seen) + $seen)[1];

        return array_map(static fn(int $at): int => $now - $at, $since);
    }

    /** @return array{Page, mixed} The page, and the version that it has in the store. */
    private function newest(string $name): array
    {
        // Copies are written after the store and read before it, so one is ahead only after an outage.
        $pages = $this->onEachCopy(static fn(Repository $copy): mixed => $copy->get(self::key($name)));
        $note = $this->ask('note', ['name' => "alerts/{$name}"]);

        $newest = ['revision' => 0, 'value' => []];
        foreach ([$note['value'] ?? null, ...$pages] as $page) {
            if (
                is_array($page)
                && is_array($page['value'] ?? null)
                && (int) ($page['revision'] ?? 0) > $newest['revision']
            ) {
                $newest = ['revision' => (int) $page['revision'], 'value' => $page['value']];
            }
        }

        return [$newest, $note['version'] ?? null];
    }

    /**
     * @param Page $page
     * @return bool|null Null if the store could not say.
     */
    private function swapInStore(string $name, array $page, mixed $version): ?bool
    {
        $put = ['name' => "alerts/{$name}", 'value' => $page, 'ttl' => self::TTL_SECONDS, 'version' => $version];
        $answer = $this->ask('put_note', $put);

        return $answer === null ? null : $answer['applied'] === true;
    }

    /** With nowhere left to remember anything the claim is granted: a repeated alert is better than none. */
    private function claimInCopy(string $name, int $revision): bool
    {
        $claims = $this->onEachCopy(
            static function (Repository $copy) use ($name, $revision): bool {
                // Names are reused, because file and database caches keep an expired key until it is read.
                $key = self::key("{$name}:" . ($revision % 256));

                // A cache that keeps nothing also refuses every `add`.
                return $copy->add($key, true, self::CLAIM_SECONDS) || $copy->get($key) === null;
            },
            stopsAtFalse: true,
        );

        return !in_array(false, $claims, true);
    }

    /**
     * @param array<string, mixed> $parameters
     * @return array<array-key, mixed>|null
     */
    private function ask(string $ask, array $parameters): ?array
    {
        try {
            return $this->usesStore ? $this->reports->ask($ask, $parameters) : null;
        } catch (Unavailable) {
            $this->leaveStore();

            return null;
        }
    }

    /**
     * @param Closure(Repository): mixed $use
     * @return list<mixed> The answers of the copies that work.
     */
    private function onEachCopy(Closure $use, bool $stopsAtFalse = false): array
    {
        $answers = [];
        foreach ($this->copies as $place => $copy) {
            try {
                $answers[] = $use($copy);
            } catch (Throwable) {
                unset($this->copies[$place]);
            }
            if ($stopsAtFalse && end($answers) === false) {
                break;
            }
        }

        return $answers;
    }

    private static function key(string $name): string
    {
        return "queen-monitor:alerts:{$name}";
    }
}
