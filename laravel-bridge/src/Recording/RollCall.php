<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Contracts\Cache\Factory;
use Illuminate\Contracts\Cache\Store;
use Illuminate\Contracts\Config\Repository;
use Illuminate\Contracts\Container\Container;
use Illuminate\Database\DatabaseTransactionsManager;
use Illuminate\Queue\QueueManager;
use Illuminate\Queue\Worker;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\Requests\VantageRequest;
use QueenMonitor\Native\Requests\WorkerStart;
use QueenMonitor\Settings\Settings;
use QueenMonitor\Settings\SpoolFolder;
use QueenMonitor\Version\ExtensionVersion;
use ReflectionClass;
use Throwable;

/**
 * Where workers say which store they count in, or that they count nothing. It is one key of the default cache, which
 * hosts share for `queue:restart` even when they share no store. A write that another overwrites is made again.
 *
 * @phpstan-type Answer array{
 *     host: string, home: string, vantage: ?array<array-key, mixed>, has_extension: bool, queues: list<string>,
 *     started_at: int, seen_at: int, has_stopped: bool
 * }
 */
final class RollCall
{
    private const REPEAT_SECONDS = 30;

    /** Workers of one host share an answer, and leave one this fresh alone. */
    private const FRESH_SECONDS = 20;

    private const KEPT_SECONDS = 86_400;

    private const MAX_ANSWERS = 30;

    private const MAX_QUEUES = 64;

    /** @var ?Answer This process's, once it has joined. */
    private ?array $own = null;

    private int|float $nextRepeat = 0;

    public function __construct(
        private readonly Container $container,
    ) {}

    /** @return array<string, Answer> */
    public function read(Store $cache): array
    {
        $answers = json_decode(Settings::typed($cache->get($this->key())), true);

        /** @var array<string, Answer> */
        return is_array($answers) ? $answers : [];
    }

    public function join(WorkerStart $profile, bool $isCounted): void
    {
        try {
            $request = new VantageRequest();
            $vantage = $isCounted ? $request->answer(Extension::send($request))->vantage : null;
            // A process that takes one job is gone before it could repeat itself.
            $takesOneJob = $profile->once;
            if (!self::laravelReadsTheCache($takesOneJob)) {
                return;
            }
            $this->own = [
                ...$this->ofThisHost(),
                'vantage' => $vantage?->jsonSerialize(),
                'has_extension' => ExtensionVersion::fits(),
                'queues' => $profile->queues,
                'started_at' => time(),
                'seen_at' => time(),
                'has_stopped' => $takesOneJob,
            ];
        } catch (Throwable) {
            return;
        }
        $this->answer(isNews: !$takesOneJob, isStarting: true);
    }

    public function repeat(): void
    {
        if (hrtime(true) >= $this->nextRepeat) {
            $this->answer(isNews: false, isStarting: false);
        }
    }

    public function leave(): void
    {
        if ($this->own !== null) {
            $this->own['has_stopped'] = true;
            $this->answer(isNews: true, isStarting: false);
            $this->own = null;
        }
    }

    /** @return array{host: string, home: string} The second tells apart two copies of the application on one machine. */
    public function ofThisHost(): array
    {
        return [
            'host' => $this->container->make(Settings::class)->string('hostname') ?? (string) gethostname(),
            'home' => hash('xxh64', (string) gethostname() . "\0" . $this->container->make(SpoolFolder::class)->path),
        ];
    }

    /** Through the application's own connection, as the worker reads its restart signal. It never throws. */
    private function answer(bool $isNews, bool $isStarting): void
    {
        $this->nextRepeat = hrtime(true) + (self::REPEAT_SECONDS * 1_000_000_000);
        try {
            if ($this->own === null || $this->isInATransaction()) {
                return;
            }
            $cache = $this->container->make(Factory::class)->store()->getStore();
            $own = [...$this->own, 'seen_at' => time()];
            $before = $this->read($cache);
            // A whole fleet on a shared store has one answer.
            $id = hash('xxh64', (string) json_encode($own['vantage'] ?? [$own['home'], $own['has_extension']]));
            $known = $before[$id] ?? null;
            // A worker that starts takes the place of those that have stopped on its host.
            $others = array_filter(
                array_diff_key($before, [$id => 0]),
                static fn(array $answer): bool => !(
                    $isStarting
                    && $answer['has_stopped']
                    && $answer['home'] === $own['home']
                ),
            );
            $isFresh =
                $known !== null
                && abs($own['seen_at'] - $known['seen_at']) < self::FRESH_SECONDS
                && ($own['has_stopped'] || !$known['has_stopped'])
                && count($others) === (count($before) - 1);
            if ($isNews || !$isFresh) {
                $queues = array_unique([...$own['queues'], ...($known['queues'] ?? [])]);
                $own['queues'] = array_slice(array_values($queues), 0, self::MAX_QUEUES);
                $own['started_at'] = max($own['started_at'], $known['started_at'] ?? 0);
                $answers = array_slice([$id => $own] + $others, 0, self::MAX_ANSWERS, preserve_keys: true);
                $cache->put($this->key(), Extension::json($answers), self::KEPT_SECONDS);
            }
        } catch (Throwable) {
            // Laravel's own facts still show such a worker.
            return;
        }
    }

    /** For a restart or a pause. If it does not, a cache that hangs must not begin to hold up jobs. */
    private static function laravelReadsTheCache(bool $takesOneJob): bool
    {
        $switches = (new ReflectionClass(Worker::class))->getStaticProperties();
        $readsPauses = method_exists(QueueManager::class, 'isPaused') && ($switches['pausable'] ?? true) === true;

        return $readsPauses || !$takesOneJob && ($switches['restartable'] ?? true) === true;
    }

    /** In one that a job left open, the cache's row would stay locked against every other worker. */
    private function isInATransaction(): bool
    {
        $transactions = $this->container->resolved('db.transactions')
            ? $this->container->make('db.transactions')
            : null;

        return $transactions instanceof DatabaseTransactionsManager
        && $transactions->getPendingTransactions()->isNotEmpty();
    }

    /** Staging and production may share a cache. */
    private function key(): string
    {
        $config = $this->container->make(Repository::class);

        return 'queen-monitor:roll-call:'
        . hash('xxh64', serialize([$config->get('app.name'), $config->get('app.env')]));
    }
}
