<?php

declare(strict_types=1);

namespace Tests\Bridge\Doctor;

use Tests\Bridge\Support\InOneProcess;
use Tests\Doctor\DoctorTestCase;

final class InstallationTest extends DoctorTestCase
{
    use InOneProcess;

    public function testASpoolAndAStoreThatCannotBeWrittenAreErrors(): void
    {
        // A file in the folder's place stops root as well.
        $faults = $this->faults($this->app()->write('storage/queen-monitor', ''));

        $this->assertFinding($faults, 'spool', 'error', 'storage/queen-monitor');
        $this->assertFinding($faults, 'store', 'error', 'storage/queen-monitor');
    }

    public function testACheckThatIsNotScheduledOrNotRunningIsFound(): void
    {
        $app = $this->app();
        $this->assertFinding($faults = $this->faults($app), 'check_not_scheduled', 'warning', 'No run is on record');
        $this->assertFinding($faults, 'alert_routes', 'advice', 'Neither');

        $app->write('routes/console.php', self::SCHEDULE)->env(['QUEEN_NOTIFY_MAIL' => 'ops@example.com']);
        $this->assertFinding($faults = $this->faults($app), 'check_not_running', 'warning', 'No run is on record');
        $this->assertFinding($faults, 'alert_routes', 'warning', 'log transport');

        $app->artisan('queen:check-waits')->succeeded();
        $app->write(
            'routes/console.php',
            self::SCHEDULE . 'Illuminate\Support\Carbon::setTestNow(now()->addHours(3));',
        );
        $this->assertFinding($this->faults($app), 'check_not_running', 'warning', 'It last ran 3 h ago');
    }

    public function testOldFailedJobsAreFoundAndRecentOnesAreNot(): void
    {
        $app = $this->app();
        $app->run('App\Failures\Mishap::dispatch("throw")');
        $app->work();
        $this->assertArrayNotHasKey('old_failed_jobs', $this->faults($app));

        $app->run('DB::table("failed_jobs")->update(["failed_at" => "2020-01-02 03:04:05"])');
        $this->assertFinding(
            $this->faults($app),
            'old_failed_jobs',
            'warning',
            '1 failed over 7 days ago, the oldest on 2020-01-02',
        );

        $app->run('Schema::drop("failed_jobs"); Schema::drop("cache")');
        $this->assertFinding($faults = $this->faults($app), 'failed_jobs_table', 'warning', 'does not exist');
        $this->assertFinding($faults, 'unchecked', 'warning', 'no such table: cache');
    }
}
