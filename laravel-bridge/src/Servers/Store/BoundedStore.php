<?php

declare(strict_types=1);

namespace QueenMonitor\Servers\Store;

use Illuminate\Contracts\Container\Container;
use QueenMonitor\Native\Channel;
use QueenMonitor\Native\Extension;
use QueenMonitor\Native\Needs;
use QueenMonitor\Native\Request;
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
    private ?string $server = null;

    public function __construct(
        private readonly Container $container,
    ) {}

    public function open(): void
    {
        $this->container->make(ExtensionSettings::class)->apply();
    }

    public function send(Request $request): string
    {
        if (in_array($request->needs(), [Needs::Nothing, Needs::FiguresIfAny], true)) {
            return Extension::send($request);
        }
        $isToBroker = $request->needs() === Needs::Broker;
        $server = $isToBroker
            ? self::broker($request->jsonSerialize()['broker'])
            : ($this->server ??= $this->storeServer());
        // The deadline takes whatever is thrown for the server's silence, so other faults pass it as values.
        $send = static function () use ($request): string|Unavailable {
            try {
                return Extension::send($request);
            } catch (Unavailable $fault) {
                return $fault->kind === 'unreachable' ? throw $fault : $fault;
            }
        };
        try {
            $answer = $this->container->make(Deadline::class)->wait($server, $send, isAllWaiting: $isToBroker);
        } catch (Unanswered $fault) {
            throw new Unavailable('unreachable', $fault->cause, $fault->cure);
        }

        return is_string($answer) ? $answer : throw $answer;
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
