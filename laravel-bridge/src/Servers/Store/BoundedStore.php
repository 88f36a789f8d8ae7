<?php

declare(strict_types=1);

namespace QueenMonitor\Servers\Store;

use Illuminate\Contracts\Container\Container;
use QueenMonitor\Native\Channel;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Servers\Deadline;
use QueenMonitor\Servers\RedisAddresses;
use QueenMonitor\Servers\Unanswered;

/**
 * Puts what is asked of the extension under the deadline. The extension has its own timeouts, but would wait for a
 * hung server at each question, and again after a queue or the cache has waited for the same one.
 */
final class BoundedStore implements Channel
{
    /** These answer without the store too. */
    private const WITHOUT_STORE = [
        'health',
        'tables',
        'supervisors',
        'judge',
        'history',
        'job',
        'failed_jobs',
        'arguments',
        'range',
        'note_progress',
        'drain',
        'batches',
    ];

    private ?string $server = null;

    public function __construct(
        private readonly Container $container,
    ) {}

    public function open(): void
    {
        $this->container->make(ExtensionSettings::class)->apply();
    }

    public function send(array $request): array
    {
        $send = static fn(): array => \queen_monitor_ask(Extension::json($request));
        if (in_array($request['ask'], self::WITHOUT_STORE, true)) {
            return $send();
        }
        $broker = $request['broker'] ?? null;
        $server = $broker === null ? ($this->server ??= $this->storeServer()) : self::broker($broker);
        try {
            return $this->container->make(Deadline::class)->wait(
                $server,
                static function () use ($send): array {
                    $answer = $send();

                    return ($answer[0] ?? null) === 'unreachable'
                        ? throw new Unavailable('unreachable', $answer[1] ?? '')
                        : $answer;
                },
                isAllWaiting: $broker !== null,
            );
        } catch (Unavailable|Unanswered $fault) {
            return ['unreachable', $fault instanceof Unanswered ? $fault->withCure() : $fault->getMessage()];
        }
    }

    private function storeServer(): string
    {
        $store = $this->container->make(StoreChoice::class);

        return match ($store->driver()) {
            'redis' => $this->container->make(RedisAddresses::class)->identity($store->redisConnection()),
            'queen' => self::broker($store->forExtension()['broker']),
            'database' => "database {$store->databaseConnection()}",
            default => 'sqlite',
        };
    }

    private static function broker(mixed $broker): string
    {
        return 'queen ' . (string) json_encode(((array) $broker)['urls'] ?? null);
    }
}
