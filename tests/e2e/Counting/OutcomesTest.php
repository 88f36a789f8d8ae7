<?php

declare(strict_types=1);

namespace Tests\Counting;

use Illuminate\Support\Arr;
use PHPUnit\Framework\Attributes\DataProvider;
use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\App;
use Tests\Support\Services;
use Tests\Support\TestCase;

/** Every way that an attempt can end, with real workers. */
final class OutcomesTest extends TestCase
{
    private const THROW = 'throw new RuntimeException("boom");';

    private const TWO_TRIES = 'public $tries = 2;';

    private const FIRST = 'if ($this->attempts() === 1)';

    /** Job => its code, its members, and the outcomes of its attempts. */
    private const SURVIVED = [
        'Succeeds' => ['', '', ['processed' => 1]],
        'ThrowsOnce' => [self::FIRST . self::THROW, self::TWO_TRIES, ['processed' => 1, 'retried' => 1]],
        'ThrowsToTheEnd' => [self::THROW, self::TWO_TRIES, ['retried' => 1, 'failed' => 1]],
        'PassesMaxExceptions' => [self::THROW, 'public $tries = 5; public $maxExceptions = 1;', ['failed' => 1]],
        'FailsOnException' => [
            self::THROW,
            'public $tries = 5; function middleware() { return [new Middleware\FailOnException([RuntimeException::class])]; }',
            ['failed' => 1],
        ],
        'ReleasesFiveTimes' => [
            'if ($this->attempts() <= 5) $this->release();',
            'public $tries = 6;',
            ['processed' => 1, 'released' => 5],
        ],
        'Fails' => ['$this->fail();', self::TWO_TRIES, ['failed' => 1]],
        'Deletes' => ['$this->delete();', '', ['processed' => 1]],
        'Overlaps' => [
            '',
            self::TWO_TRIES
                . 'function middleware() { $m = new Middleware\WithoutOverlapping("a"); $lock = \Cache::lock($m->getLockKey($this)); $this->attempts() === 1 ? $lock->get() : $lock->forceRelease(); return [$m]; }',
            ['processed' => 1, 'released' => 1],
        ],
        'OverlapsAndIsDropped' => [
            self::THROW,
            'function middleware() { $m = (new Middleware\WithoutOverlapping("b"))->dontRelease(); \Cache::lock($m->getLockKey($this))->get(); return [$m]; }',
            ['processed' => 1],
        ],
        'IsSkipped' => [
            self::THROW,
            'function middleware() { return [Middleware\Skip::when(true)]; }',
            ['processed' => 1],
        ],
        'IsThrottled' => [
            self::FIRST . self::THROW,
            self::TWO_TRIES . 'function middleware() { return [new Middleware\ThrottlesExceptions(10, 60)]; }',
            ['processed' => 1, 'released' => 1],
        ],
        'RunsOutOfTries' => ['$this->release();', '', ['released' => 1, 'failed' => 1]],
        'IsPastRetryUntil' => ['', 'function retryUntil() { return now()->subMinute(); }', ['failed' => 1]],
        'DeletesThenThrows' => ['$this->delete();' . self::THROW, self::TWO_TRIES, ['failed' => 1]],
        'DeletesThenFails' => ['$this->delete(); $this->fail();', '', ['failed' => 1]],
        'ReleasesThenFails' => [
            self::FIRST . '{ $this->release(); $this->fail(); }',
            self::TWO_TRIES,
            ['processed' => 1, 'failed' => 1],
        ],
        'ReleasesThenThrows' => [
            self::FIRST . '{ $this->release();' . self::THROW . '}',
            self::TWO_TRIES,
            ['processed' => 1, 'retried' => 1],
        ],
        'ThrowsInFailed' => [self::THROW, 'function failed() {' . self::THROW . '}', ['failed' => 1]],
        'Chains' => ['if (!$this->with) $this->appendToChain(new self(true));', '', ['processed' => 2]],
        'Defers' => ['defer(fn () => $this->note("deferred"));', '', ['processed' => 1]],
        'NestsASyncJob' => [
            'try { Fails::dispatchSync(); ThrowsToTheEnd::dispatchSync(); } catch (RuntimeException) {}',
            '',
            ['processed' => 1],
        ],
    ];

    private const FATAL = [
        'TimesOut' => ['sleep(30);', self::TWO_TRIES . 'public $timeout = 1;', ['failed' => 1, 'timed_out' => 1]],
        'FailsOnTimeout' => [
            'sleep(30);',
            'public $tries = 3; public $timeout = 1; public $failOnTimeout = true;',
            ['failed' => 1],
        ],
        'RunsOutOfMemory' => [Jobs::RUNS_OUT_OF_MEMORY, '', ['failed' => 1, 'crashed' => 1]],
        'Exits' => [self::FIRST . 'exit(0);', self::TWO_TRIES, ['processed' => 1, 'crashed' => 1]],
        'IsKilled' => [
            self::FIRST . 'posix_kill(getmypid(), SIGKILL);',
            self::TWO_TRIES,
            ['processed' => 1, 'crashed' => 1],
        ],
        'IsInterrupted' => ['posix_kill(getmypid(), SIGTERM); usleep(1000);', '', ['processed' => 1]],
        'DefersPastItsTimeout' => ['defer(fn () => sleep(30));', 'public $timeout = 2;', ['processed' => 1]],
    ];

    public static function setups(): array
    {
        return [
            'database queue, SQLite store' => ['database', 'sqlite', false],
            'Redis queue, Redis store, cached config' => ['redis', 'redis', true],
        ];
    }

    #[DataProvider('setups')]
    public function testEachEndingGetsItsOutcome(string $driver, string $store, bool $cached): void
    {
        $app = $this->appOn($driver, $store);
        $expected = $this->dispatch($app, [...self::SURVIVED, ...self::FATAL]);
        $cached && $app->artisan('config:cache')->succeeded();

        Jobs::drain($app);

        $this->assertSame($expected, $app->outcomes());
        $this->assertSame([], Jobs::logged($app));
        $this->assertSame([], $app->json('queen:workers')['workers']);
    }

    #[TestWith(['database']), TestWith(['redis'])]
    public function testReadingAJobsPropertiesAndCallingItsMethodsGiveTheSameAttempts(string $driver): void
    {
        $ways = array_map(
            function (string $providers) use ($driver): App {
                $app = $this->appOn($driver, 'sqlite')->write(
                    'bootstrap/providers.php',
                    "<?php return [{$providers}];",
                );
                // Now and then a lock would prune its table, with one more query.
                $app->configure('cache', [
                    'stores' => [
                        'database' => ['driver' => 'database', 'table' => 'cache', 'lock_lottery' => [0, 100]],
                    ],
                ]);
                Jobs::write($app, 'First', '$this->note($this->job::class);');
                $app->run('App\Jobs\First::dispatch()');

                return $app;
            },
            ['', 'App\Counting\OwnJobClasses::class'],
        );
        $attempts = array_map(function (App $app): array {
            $expected = $this->dispatch($app, [...self::SURVIVED, ...self::FATAL]);
            Jobs::drain($app);
            $this->assertEquals(['App\Jobs\First' => ['processed' => 1], ...$expected], $app->outcomes());
            $facts = array_map(static fn(array $attempt) => json_encode([
                ...Arr::only($attempt, ['class', 'connection', 'queue', 'attempt', 'outcome', 'skipped', 'queries']),
                ...Arr::only($attempt, ['exception', 'message', 'cause']),
                'has a wait' => $attempt['attempt'] === 1 && $attempt['wait_ms'] !== null,
            ]), $app->json('queen:history', '--limit=200')['attempts']);
            sort($facts);

            return $facts;
        }, $ways);

        $this->assertStringNotContainsString('@anonymous', $ways[0]->read('storage/notes'));
        $this->assertStringContainsString('@anonymous', $ways[1]->read('storage/notes'));
        $this->assertGreaterThan(40, count($attempts[0]));
        $this->assertSame(...$attempts);
    }

    #[DataProvider('setups')]
    public function testEachKindOfJobIsCountedUnderItsOwnClass(string $driver, string $store, bool $cached): void
    {
        $app = $this->appOn($driver, $store);
        $queued = 'implements \Illuminate\Contracts\Queue\ShouldQueue';
        $classes = [
            'User' => 'extends \Illuminate\Database\Eloquent\Model { public $timestamps = false; }',
            'First' => "{$queued} { function handle() {} }",
            'Second' => "{$queued} { function handle() {} }",
            'Mail' => 'extends \Illuminate\Mail\Mailable { function build() { return $this->html("hello"); } }',
            'OwnWrapper' => 'extends \Illuminate\Mail\SendQueuedMailable {}',
            'Notice' => "extends \\Illuminate\\Notifications\\Notification {$queued} { use \\Illuminate\\Bus\\Queueable; function via() { return ['broadcast']; } function toArray() { return []; } }",
            'Shout' => 'implements \Illuminate\Contracts\Broadcasting\ShouldBroadcast { function broadcastOn() { return []; } }',
            'Action' => '{}',
            'Plain' => '{ function fire() {} }',
            'Secret' => 'extends \App\Counting\Base implements \Illuminate\Contracts\Queue\ShouldBeEncrypted { function handle() {} }',
        ];
        foreach ($classes as $name => $body) {
            $app->write("app/{$name}.php", "<?php namespace App; class {$name} {$body}");
        }
        Jobs::write($app, 'Named', '', 'function displayName() { return "Import #{$this->with}"; }');
        Jobs::write($app, 'Carrier', '', 'function displayName() { return $this->with; }');
        Jobs::write($app, 'Orphan', '', 'public $tries = 3;');
        Jobs::write($app, 'Forgiving', '', 'public $deleteWhenMissingModels = true;');
        Jobs::write($app, 'InCancelledBatch', '');
        Jobs::write($app, 'Debounced', '', head: '#[\Illuminate\Queue\Attributes\DebounceFor(1)]');
        $app->write('app/dispatch.php', <<<'PHP'
            <?php
            Schema::create('users', fn ($table) => $table->id());
            $user = App\User::create();
            Event::listen('shipped', App\First::class);
            Event::listen('shipped', App\Second::class);
            event('shipped');
            Mail::to('a@example.com')->queue(new App\Mail());
            Queue::push(new App\OwnWrapper((new App\Mail())->to('a@example.com')));
            Notification::route('broadcast', 'x')->notify(new App\Notice());
            event(new App\Shout());
            Queue::push('App\Plain@fire');
            App\Secret::dispatch();
            dispatch(function () {});
            dispatch(function () {
            });
            Artisan::queue('env');
            Event::listen('paid', Illuminate\Events\queueable(function () {
                return;
            }));
            event('paid');
            Broadcast::on('orders')->send();
            Bus::chain([Bus::batch([new App\Jobs\Named(0)])])->dispatch();
            foreach (['App\Action', '\app\action', 'App\Missing', 'Mail', 'Facades\App\Action'] as $name) {
                App\Jobs\Carrier::dispatch($name);
            }
            Queue::bulk(array_map(fn ($id) => new App\Jobs\Named($id), range(1, 50)));
            App\Jobs\Orphan::dispatch($user);
            App\Jobs\Forgiving::dispatch($user);
            $user->delete();
            Bus::batch([new App\Jobs\InCancelledBatch()])->dispatch()->cancel();
            App\Jobs\Debounced::dispatch();
            App\Jobs\Debounced::dispatch();
            PHP);
        $cached && $app->artisan('config:cache')->succeeded();
        $app->run('require app_path("dispatch.php")');

        Jobs::drain($app);

        $once = ['processed' => 1];
        $this->assertEquals(
            [
                'App\First' => $once,
                'App\Second' => $once,
                'App\Mail' => ['processed' => 2],
                // Once to send it, and once to broadcast it.
                'App\Notice' => ['processed' => 2],
                'App\Action' => ['processed' => 2],
                'App\Jobs\Carrier' => ['processed' => 3],
                'Broadcast' => $once,
                'Chained batch' => $once,
                'App\Shout' => $once,
                // It succeeds without deleting itself, so it comes round again and is out of tries.
                'App\Plain' => ['processed' => 1, 'failed' => 1],
                'App\Secret' => $once,
                'Closure' => ['processed' => 3],
                'env' => $once,
                'App\Jobs\Named' => ['processed' => 51],
                'App\Jobs\Orphan' => ['failed' => 1],
                'App\Jobs\Forgiving' => $once,
                'App\Jobs\InCancelledBatch' => $once,
                'App\Jobs\Debounced' => ['processed' => 2],
            ],
            $app->outcomes(),
        );
    }

    #[Group('release')]
    public function testTheQueenStoreCountsThemAlike(): void
    {
        $this->testEachEndingGetsItsOutcome('database', 'queen', cached: true);
        $this->testEachKindOfJobIsCountedUnderItsOwnClass('database', 'queen', cached: true);
    }

    public function testOneJobToAProcessUnderOnceAndListen(): void
    {
        $app = $this->appOn('redis', 'sqlite');
        $cases = array_intersect_key([...self::SURVIVED, ...self::FATAL], array_flip([
            'ThrowsOnce',
            'Fails',
            'RunsOutOfTries',
            'Exits',
        ]));
        $expected = $this->dispatch($app, $cases);
        $app->artisan('queue:work', '--once')->succeeded();
        $this->assertSame(['App\Jobs\ThrowsOnce' => ['retried' => 1]], $app->outcomes());

        $app->start('queue:listen', '--sleep=0');

        $this->eventually(fn() => $this->assertSame($expected, $app->outcomes()));
    }

    public function testAJobThatOutlivesItsReservationBothFailsAndSucceeds(): void
    {
        $app = $this->app(['DB_QUEUE_RETRY_AFTER' => 1]);
        $class = Jobs::write(
            $app,
            'Long',
            '$this->note("started"); while (!\DB::table("failed_jobs")->exists()) usleep(50_000);',
        );
        $app->run("{$class}::dispatch()");
        $first = $app->start('queue:work', '--max-jobs=1');
        $this->eventually(static fn() => $app->read('storage/notes') !== '');

        $app->artisan('queue:work', '--max-jobs=1', '--sleep=0.2');
        $first->wait();

        $this->assertSame([$class => ['processed' => 1, 'failed' => 1]], $app->outcomes());
    }

    public function testATimeoutWhileRestingOrIdleIsNoAttempt(): void
    {
        $app = $this->app();
        $class = Jobs::write($app, 'Quick', '');
        $app->run("{$class}::dispatch()");

        $resting = $app->artisan('queue:work', '--timeout=3', '--rest=30');
        $idle = $app->artisan('queue:work', '--timeout=1', '--sleep=30');

        $this->assertSame([137, 137], [$resting->exitCode, $idle->exitCode]);
        $this->assertSame([$class => ['processed' => 1]], $app->outcomes());
    }

    public function testAnAttemptIsClosedWhenTheWorkersOwnHandlingThrows(): void
    {
        $app = $this->app();
        $class = Jobs::write(
            $app,
            'BreaksTheCache',
            self::FIRST
            . '{ \Cache::store()->getStore()->setConnection(\DB::build(["driver" => "sqlite", "database" => ":memory:"]));'
            . self::THROW
            . '}',
            self::TWO_TRIES . 'public $maxExceptions = 5;',
        );
        $app->run("{$class}::dispatch()");

        Jobs::drain($app);

        $this->assertSame([$class => ['processed' => 1, 'retried' => 1]], $app->outcomes());
    }

    private function appOn(string $driver, string $store): App
    {
        $queue = $driver === 'redis' ? Services::redisQueueEnv() : [];

        return $this->app([
            ...Services::storeEnv($store),
            ...$queue,
            'DB_QUEUE_RETRY_AFTER' => 3,
            'REDIS_QUEUE_RETRY_AFTER' => 3,
        ]);
    }

    /** Gives the outcomes to expect. */
    private function dispatch(App $app, array $cases): array
    {
        $expected = [];
        foreach ($cases as $name => [$handle, $members, $outcomes]) {
            $expected[Jobs::write($app, $name, $handle, $members)] = $outcomes;
        }
        $app->run('foreach (' . var_export(array_keys($expected), true) . ' as $class) $class::dispatch()');
        ksort($expected);

        return $expected;
    }
}
