<?php

declare(strict_types=1);

namespace Tests\Bridge\Alerts;

final class FailureAlertsTest extends AlertTestCase
{
    public function testNewCausesReachListenersAtOnceAndPeopleAtMostFourTimesInTenMinutes(): void
    {
        $app = $this->alerting();
        foreach (range(1, 6) as $n) {
            $app->write("app/Job{$n}.php", "<?php namespace App; class Job{$n} extends Failures\\Mishap {}");
            $app->run("Queue::push(new App\\Job{$n}('throw_until_mended'))");
            $app->work();
            $app->write('storage/mended', '')->artisan('queue:retry', 'all');
            $app->work();
            unlink("{$app->path}/storage/mended");
            $this->check($app);
        }
        $four = array_map(static fn($n) => "New error in App\\Job{$n}: RuntimeException", range(1, 4));
        $this->assertTold($four);
        $this->assertCount(6, $this->events($app));

        $this->check($app, minutesOn: 11);
        $this->assertTold([...$four, '2 new errors in 2 job classes']);
    }

    public function testAnAlertThatFailedIsSentAgainByThatRouteAlone(): void
    {
        $app = $this->alerting();
        $this->failOne($app, 'new App\Failures\Mishap("throw")');
        $this->receivers->refuse('mail');
        $this->check($app, exitCode: 1);

        $this->receivers->accept('mail');
        $this->check($app);

        $this->assertTold(['App\Failures\Mishap failed its last run, with a new error']);
    }

    public function testReleasesRetriesAndFailuresUnderTheLimitRaiseNothing(): void
    {
        $app = $this->alerting();
        $app->run('App\Failures\Mishap::dispatch("release"); App\Failures\Mishap::dispatch("throw_once")');
        $app->work('--tries=10');
        $this->check($app);

        $app->env(['QUEEN_MONITOR_ALERT_FAILURES' => 2]);
        $this->failOne($app, 'new App\Failures\Mishap("throw")');
        $this->check($app);
        $this->assertTold([]);

        $this->failOne($app, 'new App\Failures\Mishap("throw")');
        $this->check($app);
        $this->assertTold(['New error in App\Failures\Mishap: RuntimeException']);
    }
}
