<?php

declare(strict_types=1);

namespace Tests\Bridge\Acting;

use Tests\Acting\RetryingTestCase;
use Tests\Bridge\Support\InOneProcess;

final class RetryObstaclesTest extends RetryingTestCase
{
    use InOneProcess;

    public function testAJobOfACancelledBatchStays(): void
    {
        $app = $this->app()->write('app/CleanUp.php', <<<'PHP'
            <?php namespace App;
            class CleanUp implements \Illuminate\Contracts\Queue\ShouldQueue {
                public function __construct(public string $batchId) {}
                public function handle() { (new Acting\Deliver(5))->handle(); }
            }
            PHP);
        self::failing($app, <<<'PHP'
            $id = Bus::batch([new Deliver(1, extra: str_repeat('"é\\', 3000))])->dispatch()->id;
            Bus::batch([new Sealed(2)])->dispatch();
            Bus::batch([new Deliver(3)])->allowFailures()->dispatch();
            Bus::batch([new Deliver(4)])->dispatch();
            dispatch(new App\CleanUp($id));
            PHP);
        // As before Laravel 12.51, where only the job itself names its batch.
        $app->run(
            'DB::update("update failed_jobs set payload = json_remove(payload, \'$.data.batchId\') where id = 4")',
        );

        $this->assertReasons(array_fill(0, 2, 'batch was cancelled'), self::foreseen($app));
        $this->assertRetries($app, 2, array_fill(0, 3, 'batch was cancelled'));
        $this->assertSame([[3, 5], 3], [self::ran($app), self::failedCount($app)]);
    }

    public function testFaultsOfSomeJobsAreNotBlamedOnTheConnection(): void
    {
        $app = self::outage($this->app(), 11);
        $app->run(<<<'PHP'
            DB::statement("create trigger too_large before insert on jobs when new.payload glob '*number??;i:[456];*' begin select raise(abort, 'too large'); end")
            PHP);
        self::booting($app, <<<'PHP'
            Event::listen(fn (Illuminate\Queue\Events\JobRetryRequested $event) =>
                unserialize($event->payload()['data']['command'])->number > 3 || throw new DomainException('tenant hunter2'))
            PHP);

        $this->assertRetries(
            $app,
            5,
            [
                ...array_fill(0, 3, 'A listener of JobRetryRequested threw DomainException. queue:retry'),
                ...array_fill(0, 3, 'too large'),
            ],
        );
        $this->assertSame([range(7, 11), 6], [self::ran($app), self::failedCount($app)]);
    }

    public function testAFailedPushFreesTheLockAndAUniqueListenerGetsOneToo(): void
    {
        $app = $this->app(['CACHE_STORE' => 'file'])->write('app/Recount.php', <<<'PHP'
            <?php namespace App;
            class Recount implements \Illuminate\Contracts\Queue\ShouldQueue, \Illuminate\Contracts\Queue\ShouldBeUnique {
                public function handle() { (new Acting\Deliver(2))->handle(); }
            }
            PHP);
        $listen = 'Event::listen("counted", App\Recount::class); event("counted")';
        self::failing(self::failing($app, "Single::dispatch(1); {$listen}"), $listen);

        $app->run('Schema::rename("jobs", "away")');
        $this->assertRetries($app, 0, array_fill(0, 3, 'did not take it'));
        $app->run('Schema::rename("away", "jobs")');
        $this->assertRetries($app, 2, ['another job has its lock']);
        $this->assertSame([1, 2], self::ran($app));
    }

    public function testAJobThatAWorkerWouldNotRunStaysAndADeadlineIsRenewed(): void
    {
        $app = $this->app();
        foreach ([
            'Fixed' => 'class Fixed extends Acting\Deliver { function retryUntil() { return 1000; } }',
            'Moving' => 'class Moving extends Acting\Deliver { function retryUntil() { return now()->addHour(); } }',
            'Listener' => 'class Listener implements \Illuminate\Contracts\Queue\ShouldQueue {
                function retryUntil($number) { return now()->addHour(); } function handle($number) { (new Acting\Deliver($number))->handle(); } }',
            'Debounced' => '#[\Illuminate\Queue\Attributes\DebounceFor(1)] class Debounced extends Acting\Deliver {}',
        ] as $name => $source) {
            $app->write("app/{$name}.php", "<?php namespace App; {$source}");
        }
        self::failing($app, <<<'PHP'
            Illuminate\Support\Carbon::setTestNow(now()->subDay());
            App\Fixed::dispatch(1);
            App\Moving::dispatch(2);
            Event::listen('heard', App\Listener::class);
            event('heard', [3]);
            App\Debounced::dispatch(4);
            PHP);
        $app->run('App\Debounced::dispatch(5)->onQueue("later")');

        $this->assertRetries($app, 2, ['retryUntil has passed', 'a later dispatch has replaced it']);
        $this->assertSame([2, 3], self::ran($app));
    }
}
