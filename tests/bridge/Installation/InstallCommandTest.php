<?php

declare(strict_types=1);

namespace Tests\Bridge\Installation;

use Tests\Bridge\Support\InOneProcess;
use Tests\Support\Testbed;
use Tests\Support\TestCase;

final class InstallCommandTest extends TestCase
{
    use InOneProcess;

    private const CONFIG = 'config/queen-monitor.php';

    public function testWhatItShowsWorksWhenPasted(): void
    {
        $app = $this->app(['APP_ENV' => 'production']);

        $output = $app->artisan('queen:install')->succeeded()->output();

        $this->assertFileEquals(Testbed::root() . '/laravel-bridge/' . self::CONFIG, "{$app->path}/" . self::CONFIG);
        $this->assertStringContainsString('queen:check is not scheduled', $output);
        $this->assertMatchesRegularExpression('/0 errors, \d+ warnings?\.$/', $output);

        preg_match_all('/^ {6}\S.*|^ {10}return.*/m', $output, $code);
        $app->write('routes/console.php', "<?php\n" . implode("\n", $code[0]));
        $this->assertSame([true, false], $app->run(<<<'PHP'
            $user = fn ($email) => new Illuminate\Auth\GenericUser(['email' => $email]);
            $allows = fn ($email) => Gate::forUser($user($email))->allows('viewQueenDashboard');
            return [$allows('you@example.com'), $allows('other@example.com')];
            PHP));
        $again = $app->artisan('queen:install')->succeeded()->output();
        $this->assertStringNotContainsString('Gate::define', $again);
        $this->assertStringNotContainsString('is not scheduled', $again);
    }

    public function testAnEditedConfigIsReplacedOnlyByForce(): void
    {
        $edited = "<?php return ['wait_threshold' => 5];";
        $app = $this->app()->write(self::CONFIG, $edited);

        $this->assertStringContainsString('--force', $app->artisan('queen:install')->succeeded()->output());
        $this->assertSame($edited, $app->read(self::CONFIG));

        $app->artisan('queen:install', '--force')->succeeded();
        $this->assertStringContainsString('QUEEN_MONITOR_STORE', $app->read(self::CONFIG));
    }

    public function testTheDataFolderIsIgnoredByGitOnce(): void
    {
        $app = $this->app()->write('.gitignore', '/vendor');

        $app->artisan('queen:install')->succeeded();
        $app->artisan('queen:install')->succeeded();

        $this->assertSame("/vendor\n/storage/queen-monitor\n", $app->read('.gitignore'));
        $this->assertDirectoryExists("{$app->path}/storage/queen-monitor");
    }

    public function testACachedConfigIsPointedOut(): void
    {
        $app = $this->app();
        $app->artisan('config:cache')->succeeded();

        $this->assertStringContainsString('Run php artisan config:cache', $app->artisan('queen:install')->output());
    }

    public function testAConfigThatCannotBeWrittenIsNamed(): void
    {
        $app = $this->app();
        mkdir("{$app->path}/" . self::CONFIG);

        $install = $app->artisan('queen:install');

        $this->assertSame(1, $install->exitCode);
        $this->assertStringContainsString('Could not write config/queen-monitor.php', $install->output());
        $this->assertStringContainsString('The extension is loaded', $install->output());
    }
}
