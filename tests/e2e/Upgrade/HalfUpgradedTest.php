<?php

declare(strict_types=1);

namespace Tests\Upgrade;

use PHPUnit\Framework\Attributes\TestWith;
use Tests\Alerts\AlertTestCase;
use Tests\Counting\Jobs;
use Tests\Support\App;
use Tests\Support\Testbed;

/** The package of one release beside the extension of another. */
final class HalfUpgradedTest extends AlertTestCase
{
    #[TestWith([3, 'Install the extension of the same release'])]
    #[TestWith([1000, 'Upgrade the package to the same release'])]
    public function testJobsRunTheCureIsToldAndTheExtensionIsNeverCalled(int $interface, string $cure): void
    {
        $app = $this->alerting(['QUEEN_WAIT_THRESHOLD' => '5m']);
        $this->standInForTheExtension($app, $interface);
        Jobs::write($app, 'Good', '$this->note("ran");', 'public function tags() { return ["shop:1"]; }');
        Jobs::write($app, 'Bad', 'throw new RuntimeException();');
        $app->run('App\Jobs\Good::dispatch(); App\Jobs\Bad::dispatch(); App\Jobs\Good::dispatch()');

        $this->assertSame(3, json_decode($app->artisan('queen:status', '--json')->output())->queues[0]->pending);
        $this->assertStringContainsString($cure, preg_replace('/\s+/', ' ', $app->artisan('queen:status')->output()));
        $app->work()->succeeded();

        $this->assertSame("ran\nran\n", $app->read('storage/notes'));
        $this->assertSame(1, $app->run('return DB::table("failed_jobs")->count()'));
        $this->assertCount(1, Jobs::logged($app), implode("\n", Jobs::logged($app)));
        $this->assertStringContainsString($cure, Jobs::logged($app)[0]);

        $this->assertStringContainsString($cure, $app->artisan('queen:jobs', '--json')->text());
        $this->assertStringContainsString($cure, $app->artisan('queen:doctor', '--json')->text());
        $this->check($app, exitCode: 1);
        $this->assertTold(['Queen Monitor cannot use its extension']);
        $this->assertSame('', $app->read('calls'));
    }

    /** Those of 0.3.0 say 3, and the first says nothing. Neither minds a later extension. */
    #[TestWith(['["interface" => 3]'])]
    #[TestWith(['["interface" => null]'])]
    public function testTheExtensionRefusesTheSettingsOfAnEarlierPackage(string $difference): void
    {
        [$refusal, $answer] = $this->app()->run("
            \$settings = {$difference} + app(QueenMonitor\\Servers\\Store\\ExtensionSettings::class)->all();
            return [queen_monitor_configure(json_encode(\$settings)), queen_monitor_ask('{\"ask\":\"fleet\"}')]");

        $this->assertStringContainsString('Upgrade the package to the same release', $refusal);
        $this->assertSame('invalid', $answer[0]);
    }

    /** In place of the real one: the stub's functions, each of which notes that it was called. */
    private function standInForTheExtension(App $app, int $interface): void
    {
        $note = '{ throw new Error(file_put_contents(__DIR__ . "/calls", __FUNCTION__ . "\n", FILE_APPEND) . ""); }';
        $stub = file_get_contents(Testbed::root() . '/php-stubs/queen_monitor.php');
        $app->write('extension.php', preg_replace(['/(?<=INTERFACE = )\d+/', '/\{\}$/m'], [$interface, $note], $stub));
        $app->write('calls', '')->write('ini/extension.ini', "auto_prepend_file={$app->path}/extension.php");
        $app->processEnv['PHP_INI_SCAN_DIR'] = "{$app->path}/ini";
    }
}
