<?php

declare(strict_types=1);

namespace Tests\Bridge\Tags;

use Tests\Bridge\Support\InOneProcess;
use Tests\Tags\DispatchTestCase;

final class TagsMethodTest extends DispatchTestCase
{
    use InOneProcess;

    public function testWhateverTagsDoesTheJobIsQueuedWithoutAWarning(): void
    {
        $app = $this->app();
        $tags = $this->evaluate(<<<'PHP'
            class Scripted extends Carrier { static $script; function tags() { return (self::$script)(); } }
            class Hidden extends Carrier { private function tags() { return ['hidden']; } function __call($name, $arguments) { return ['magic']; } }
            set_error_handler(fn ($level, $message) => logger($message));
            $tags = array_map(function ($script) {
                Scripted::$script = $script;
                return Queued::tagsOf(new Scripted(Customer::keyed(1)));
            }, [
                'mixed' => fn () => ['a', 7, ' a ', '', null, 1.5, ['b'], new \stdClass(), "\xff", "a\nb", 'a' . str_repeat('é', 64), 'key' => 'z'],
                'longest' => fn () => [str_repeat('é', 64)],
                'none' => fn () => [],
                'collection' => fn () => collect(['a']),
                'endless' => function () { for ($number = 1;; $number++) { yield $number; } },
                'endless repeats' => function () { while (true) { yield 'a'; } },
                'warns' => fn () => ['a', [][0], 'b'],
                'throws' => fn () => throw new \Error(),
                'throws later' => function () { yield 'a'; throw new \Exception(); },
                'no list' => fn () => 'a',
                'dispatches itself' => function () { Queue::connection('sync')->push(new Scripted()); return ['a']; },
            ]);
            return [...$tags, 'private' => Queued::tagsOf(new Hidden(Customer::keyed(1)))];
            PHP, $app);

        $this->assertSame(
            [
                'mixed' => ['a', '7', 'z'],
                'longest' => [str_repeat('é', 64)],
                'none' => null,
                'collection' => ['a'],
                'endless' => array_map(strval(...), range(1, 20)),
                'endless repeats' => ['a'],
                'warns' => ['a', 'b'],
                'throws' => ['Customer:1'],
                'throws later' => ['Customer:1'],
                'no list' => ['Customer:1'],
                'dispatches itself' => ['a'],
                'private' => ['Customer:1'],
            ],
            $tags,
        );
        $this->assertSame([], preg_grep('/tags\(\) threw/', explode("\n", trim($app->log())), PREG_GREP_INVERT));
    }

    public function testTagsCannotChangeWhatIsQueued(): void
    {
        $result = $this->evaluate(<<<'PHP'
            class Meddler extends Carrier {
                public $count = 0;
                private $ids;
                function __construct() { parent::__construct(null, now(), Customer::keyed(1)); $this->ids = collect([5, 6]); }
                function tags() { $this->count++; $this->second->addDay(); $this->third->name = 'changed'; return [$this->ids->shift()]; }
            }
            class Counted extends Carrier {
                static $calls = [];
                function tags() { return ['counted']; }
                function __clone() { self::$calls[] = 'clone'; }
                function __destruct() { self::$calls[] = 'destruct'; }
            }
            $before = serialize($job = new Meddler());
            $tags = [Queued::tagsOf($job)];
            $isUnchanged = [serialize($job) === $before, Queued::lastPayload()['data']['command'] === $before];
            $tags[] = app(\QueenMonitor\Recording\Tags\Tagger::class)->tags($counted = new Counted());
            return [$tags, $isUnchanged, Counted::$calls];
            PHP);

        $this->assertSame([[['5'], ['counted']], [true, true], []], $result);
    }

    public function testQueriesAreRefusedAndThatIsLoggedOnce(): void
    {
        $app = $this->app();
        $result = $this->evaluate(<<<'PHP'
            class Querying extends Carrier { function tags() { return [DB::connection($this->second)->scalar('select 42')]; } }
            class Fetched extends Customer { function getKey() { return DB::scalar('select 42'); } }
            config(['database.connections.unopened' => ['driver' => 'sqlite', 'database' => ':memory:']]);
            $queries = 0;
            DB::listen(function ($query) use (&$queries) { $queries += $query->sql === 'select 42'; });
            $tags = [
                Queued::tagsOf(new Querying(Customer::keyed(1))),
                Queued::tagsOf(new Querying(Customer::keyed(2), 'unopened')),
                Queued::tagsOf(new Carrier(new Fetched(), Customer::keyed(3))),
            ];
            return [$tags, $queries, DB::connection('unopened')->scalar('select 42')];
            PHP, $app);

        $this->assertSame([[['Customer:1'], ['Customer:2'], ['Customer:3']], 0, 42], $result);
        $this->assertSame(1, substr_count($app->log(), 'App\Tags\Querying::tags() tried to run a database query'));
    }

    public function testOtherCodeMayQueryWhileTagsIsSuspended(): void
    {
        $result = $this->evaluate(<<<'PHP'
            class Waiting extends Carrier { function tags() { return [\Fiber::suspend()]; } }
            $fiber = new \Fiber(fn () => Queued::tagsOf(new Waiting()));
            $fiber->start();
            $fiber->resume(DB::scalar('select 42'));
            return $fiber->getReturn();
            PHP);

        $this->assertSame(['42'], $result);
    }
}
