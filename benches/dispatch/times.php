<?php

declare(strict_types=1);

use App\Bill;
use App\Tags\Customer;
use App\Tags\Invoice;
use Illuminate\Queue\Connectors\ConnectorInterface;
use Illuminate\Queue\RedisQueue;
use Illuminate\Routing\Events\RouteMatched;
use Illuminate\Routing\Route;
use Illuminate\Support\Facades\Queue;

require __DIR__ . '/Bill.php';

Queue::extend('unsent', static fn() => new class implements ConnectorInterface {
    public function connect(array $config): RedisQueue
    {
        return new class(app('redis')) extends RedisQueue {
            public function pushRaw($payload, $queue = null, array $options = []): void {}
        };
    }
});
config(['queue.connections.unsent.driver' => 'unsent']);
// So that each dispatch has an origin.
event(new RouteMatched(new Route('GET', 'orders/{order}', []), request()));

// Gives microseconds for one dispatch, with the package's hooks and without, in each of the interleaved rounds.
return static function (int $rounds): array {
    $hooks = new ReflectionProperty(Illuminate\Queue\Queue::class, 'createPayloadCallbacks');
    $laravels = array_filter($hooks->getValue(), static fn($hook) => !str_starts_with($hook::class, 'QueenMonitor'));
    // What Laravel itself charges for a hook, and for the members that it adds, when it works nothing out.
    $constant = static fn() => [
        'queenDueAt' => 1_700_000_000_000,
        'tags' => [Customer::class . ':42', Invoice::class . ':7'],
        'queenOrigin' => 'route:GET /orders/{order}',
    ];
    $kinds = [
        'monitored' => $hooks->getValue(),
        'constant' => [...$laravels, $constant],
        'plain' => $laravels,
    ];
    [$models, $times] = [[Customer::keyed(42), Invoice::keyed(7)], []];
    for ($round = 0; $round < $rounds; $round++) {
        foreach (['to Redis' => 'redis', 'up to the send' => 'unsent'] as $what => $connection) {
            // Whichever comes first finds the processor's caches cold, so they take turns at that.
            $kinds = array_slice($kinds, 1) + $kinds;
            foreach ($kinds as $kind => $callbacks) {
                $hooks->setValue(null, $callbacks);
                $start = hrtime(true);
                for ($call = 0; $call < 50; $call++) {
                    dispatch(new Bill(...$models))->onConnection($connection);
                }
                $times[$what][$kind][] = (hrtime(true) - $start) / 5e4;
            }
        }
        Queue::clear('default');
        $hooks->setValue(null, $kinds['monitored']);
        dispatch(new Bill(...$models));
        if (count(Queue::pop()->payload()['tags'] ?? []) !== 2) {
            throw new LogicException('The jobs were not tagged.');
        }
    }

    return $times;
};
