<?php

declare(strict_types=1);

namespace Tests\Bridge\Cures;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Bridge\Support\InOneProcess;
use Tests\Cures\PrintedCure;
use Tests\Support\TestCase;

final class DoctorCuresTest extends TestCase
{
    use InOneProcess;

    #[TestWith(['sync_driver', ['QUEUE_CONNECTION' => 'sync'], '/such as (\w+)/'])]
    #[TestWith(['restart_signal', ['CACHE_STORE' => 'array'], '/such as (\w+)/'])]
    #[TestWith(['queue_configuration', ['QUEUE_CONNECTION' => 'databse'], '/ to (\w+)/'])]
    public function testAVariableIsSetToThePrintedValue(string $id, array $env, string $value): void
    {
        $cure = PrintedCure::ofDoctor($this->app($env), $id);

        $cure->set($cure->take($value))->mended();
    }

    public function testATokenOfThePrintedLengthOpensTheMetrics(): void
    {
        $cure = PrintedCure::ofDoctor($this->app(['QUEEN_METRICS_ENABLED' => 'true']), 'metrics_token');

        $cure->set(bin2hex(random_bytes((int) $cure->take('/rand -hex (\d+)/'))))->mended();
    }

    public function testTheJobLogIsGivenAChannelThatExists(): void
    {
        $app = $this->app(['QUEEN_MONITOR_LOG_CHANNEL' => 'jbos']);

        PrintedCure::ofDoctor($app, 'log_channel')->set('single')->mended();
    }

    public function testAlertsAreGivenAnAddressAndThenAMailer(): void
    {
        $app = $this->app();

        PrintedCure::ofDoctor($app, 'alert_routes')->set('ops@example.com');
        PrintedCure::ofDoctor($app, 'alert_routes')->set('smtp')->mended();
    }

    public function testThePrintedLineSchedulesTheCheck(): void
    {
        $app = $this->app();

        $cure = PrintedCure::ofDoctor($app, 'check_not_scheduled');
        $app->write($cure->take('~routes/\w+\.php~'), '<?php ' . $cure->take('/Schedule::.*;/'));

        $cure->mended();
    }

    public function testAWaitIsCorrectedAsInTheExample(): void
    {
        $app = $this->app()->write(
            'config/queen-monitor.php',
            "<?php return ['waits' => ['database:default' => 'soon']];",
        );

        $cure = PrintedCure::ofDoctor($app, 'thresholds');
        preg_match(
            "/ or ('.*')/",
            substr($cure->finding['evidence'], strrpos($cure->finding['evidence'], ' or ')),
            $example,
        );
        $app->write('config/queen-monitor.php', "<?php return ['waits' => ['database:default' => {$example[1]}]];");

        $cure->mended();
    }

    public function testOldFailedJobsAreReadAndPrunedAndANewOneStays(): void
    {
        $app = $this->app();
        $app->run(
            'App\Failures\Mishap::dispatch("throw", "Long ago"); App\Failures\Mishap::dispatch("throw", "Just now")',
        );
        $app->env(['QUEEN_JOB_METRICS' => 'false'])->work();
        $app->env(['QUEEN_JOB_METRICS' => null])->run(
            '
            $old = DB::table("failed_jobs")->where("id", 1);
            $payload = ["createdAt" => 1577934000, "queenQueuedAt" => 1577934000000] + json_decode($old->value("payload"), true);
            $old->update(["failed_at" => "2020-01-02 03:04:05", "payload" => json_encode($payload)])',
        );

        $cure = PrintedCure::ofDoctor($app, 'old_failed_jobs');
        $this->assertSame(
            ['Long ago'],
            array_column(json_decode($cure->run('queen:failed', '--json'), true)['jobs'], 'message'),
        );
        $cure->run('queue:prune-failed');

        $cure->mended();
        $this->assertSame(['Just now'], array_column($app->json('queen:failed')['jobs'], 'message'));
    }

    public function testTheTableOfFailedJobsIsMigrated(): void
    {
        $app = $this->app()->write('database/database.sqlite', '');

        $cure = PrintedCure::ofDoctor($app, 'failed_jobs_table');
        $cure->run('migrate');

        $cure->mended();
    }

    public function testTheSpoolAndTheStoreAreGivenTheirFolder(): void
    {
        $app = $this->app()->write('storage/queen-monitor', '');

        [$spool, $store] = [PrintedCure::ofDoctor($app, 'spool'), PrintedCure::ofDoctor($app, 'store')];
        unlink($spool->take('~write to (.*/queen-monitor)\b~'));

        $spool->mended();
        $store->mended();
    }
}
