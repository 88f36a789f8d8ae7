<?php

declare(strict_types=1);

namespace Tests\Bridge\Counting;

use Tests\Bridge\Support\InOneProcess;
use Tests\Counting\Jobs;
use Tests\Support\TestCase;

/** Ways of deploying and failing that could lose attempts without a word, or count them in the wrong place. */
final class NothingMissedTest extends TestCase
{
    use InOneProcess;

    public function testAJobThatAListenerFailsEndsOneAttemptAsFailed(): void
    {
        $app = $this->app();
        $class = Jobs::write($app, 'Hopeless', 'throw new RuntimeException("card declined");', 'public $tries = 5;');
        $app->write(
            'routes/console.php',
            '<?php Queue::exceptionOccurred(fn ($event) => $event->job->attempts() === 2 ? $event->job->fail() : null);',
        );
        $app->run("{$class}::dispatch()");

        $app->work();

        $this->assertSame([$class => ['retried' => 1, 'failed' => 1]], $app->outcomes());
        [$group] = $app->json('queen:failures')['groups'];
        $this->assertSame(['card declined', 2, 1], [$group['message'], $group['count'], $group['failed']]);
    }

    public function testUnderUnitTestsNothingIsCountedUnlessAskedFor(): void
    {
        $app = $this->app(['APP_ENV' => 'testing']);
        $class = Jobs::write($app, 'Tried', 'throw new RuntimeException();');
        $runOne = "{$class}::dispatch(); Artisan::call('queue:work --once')";

        $app->run($runOne);
        $this->assertDirectoryDoesNotExist("{$app->path}/storage/queen-monitor");
        $this->assertStringContainsString(
            'Counting is off here: APP_ENV is testing',
            $app->artisan('queen:jobs')->output(),
        );

        $app->env(['QUEEN_JOB_METRICS' => 'true'])->run($runOne);
        $this->assertSame([$class => ['failed' => 1]], $app->outcomes());
    }
}
