<?php

declare(strict_types=1);

namespace Tests\Installation;

use PHPUnit\Framework\Attributes\Group;
use PHPUnit\Framework\Attributes\TestWith;
use Tests\Support\App;
use Tests\Support\Process;
use Tests\Support\Result;
use Tests\Support\Testbed;
use Tests\Support\TestCase;
use ZipArchive;

/** `queen:install` on a PHP that lacks the extension, with a release made of the test bed's own builds. */
final class InstallExtensionTest extends TestCase
{
    private const ARCHIVE = 'php_queen_monitor-1.2.3_php8.5-x86_64-linux-glibc-nts.zip';

    /** That PHP's ini folder, with its extensions in `modules`. */
    private string $php;

    private App $app;

    protected function setUp(): void
    {
        $this->php = Testbed::folder();
        file_put_contents("{$this->php}/base.ini", "extension_dir={$this->php}/modules\n");
        $this->app = $this->app();
        $this->app->processEnv = ['PHP_INI_SCAN_DIR' => $this->php, 'TMPDIR' => Testbed::folder()];
    }

    public function testFromAnAddressToACountedJob(): void
    {
        $address = Process::serve([PHP_BINARY], [], $this->release());

        $output = $this->app->artisan('queen:install', "--from= {$address}/", '--yes')->succeeded()->output();

        $this->assertStringContainsString('The extension is loaded', $output);
        $this->assertSame([], glob("{$this->app->processEnv['TMPDIR']}/*"));
        $this->app->run('App\Fleet\Task::dispatch();');
        $this->app->work()->succeeded();
        $this->assertSame(['App\Fleet\Task' => ['processed' => 1]], $this->app->outcomes());
    }

    public function testCondasPhpAsItComes(): void
    {
        // conda installs by writing the folder over a longer one, padded with NUL. So does this, for two paths of a copy.
        [$shared, $copy] = [dirname(PHP_BINARY, 2), Testbed::folder()];
        $moved = preg_replace_callback(
            '~' . preg_quote($shared, '~') . '(/lib(?:/php/extensions/[^\0]+)?)\0{100}~',
            static fn($found) => str_pad($copy . $found[1], strlen($found[0]), "\0"),
            file_get_contents(PHP_BINARY),
        );
        file_put_contents($this->app->binary = "{$copy}/php", $moved);
        chmod($this->app->binary, 0o755);
        $this->app->processEnv = ['PHP_INI_SCAN_DIR' => null, 'LD_LIBRARY_PATH' => "{$shared}/lib"];
        [$extensions, $ini] = $this->app->run('return [ini_get("extension_dir"), PHP_CONFIG_FILE_PATH]');
        $this->assertMatchesRegularExpression("~^{$copy}/lib/php/extensions/[\\w-]+\\0+$~", $extensions);
        $this->assertSame("{$copy}/lib", $ini);

        $output = $this->app->artisan('queen:install', "--from={$this->release()}", '--yes')->succeeded()->output();

        $this->assertStringContainsString('The extension is loaded', $output);
        $this->assertFileExists(rtrim($extensions, "\0") . '/queen_monitor.so');
    }

    public function testItAsksFirstAndAnUpgradeAddsNoSecondLine(): void
    {
        $release = $this->release();
        $answering = fn(string $answer, string $from): Process => Process::run(
            ['sh', '-c', "echo {$answer} | php artisan queen:install --from=\"\$0\"", $from],
            $this->app->path,
            [...$this->app->processEnv, 'SHELL_INTERACTIVE' => 1],
        );

        $this->assertRefused($answering('no', $release), "Create {$this->php}/modules/queen_monitor.so", '--yes');
        $this->assertRefused($this->app->artisan('queen:install', "--from={$release}", '-n'), '--yes');
        $answering('yes', "{$release}/" . self::ARCHIVE)->succeeded();
        $this->assertStringContainsString('Replace ', $answering('yes', "file://{$release}")->succeeded()->output());
        $this->assertSame("\nextension=queen_monitor\n", file_get_contents("{$this->php}/queen_monitor.ini"));
    }

    public function testOnDebianTheWebServersGetItToo(): void
    {
        foreach (['cli', 'fpm', 'apache2'] as $server) {
            mkdir("{$this->php}/{$server}/conf.d", recursive: true);
        }
        rename("{$this->php}/base.ini", "{$this->php}/cli/conf.d/base.ini");
        file_put_contents("{$this->php}/apache2/php.ini", "extension = \"queen_monitor.so\"\n");
        $this->app->processEnv['PHP_INI_SCAN_DIR'] = "{$this->php}/cli/conf.d";

        $this->app->artisan('queen:install', "--from={$this->release()}", '--yes')->succeeded();

        $enabled = array_map(static fn($file) => basename(dirname($file, 2)), glob("{$this->php}/*/conf.d/queen*"));
        $this->assertSame(['cli', 'fpm'], $enabled);
    }

    #[TestWith(['folder'])]
    #[TestWith(['address'])]
    public function testTheReleaseIsFoundByWhatComposerNoted(string $by): void
    {
        $release = $this->release();
        $package = $by === 'folder'
            ? ['dist' => ['url' => "{$release}/queen-monitor-laravel-1.2.3.zip"]]
            : [
                'extra' => ['queen-monitor' => [
                    'release-address' => Process::serve([PHP_BINARY], [], dirname($release)) . '/{version}',
                ]],
            ];
        $this->app->write('composer.lock', json_encode([
            'packages' => [['name' => 'queen-monitor/laravel', 'version' => 'v1.2.3', ...$package]],
        ]));
        file_put_contents(
            "{$release}/SHA256SUMS",
            str_repeat('0', 64) . '  ' . str_replace('1.2.3', '2.0.0', self::ARCHIVE) . "\r\n",
            FILE_APPEND,
        );

        $this->assertStringContainsString(
            '-1.2.3_',
            $this->app->artisan('queen:install', '--yes')->succeeded()->output(),
        );
    }

    public function testWhatIsWrongWithAReleaseIsNamedAndNothingChanges(): void
    {
        $damaged = $this->release();
        file_put_contents("{$damaged}/" . self::ARCHIVE, 'x', FILE_APPEND);
        $cutting = $this->release();
        file_put_contents("{$cutting}/router.php", '<?php if (!str_ends_with($_SERVER["REQUEST_URI"], ".zip")) return false;
            header("Content-Length: 5000000"); echo "PK";');

        foreach ([
            [$damaged, 'does not have the checksum'],
            [$this->release(__FILE__), 'This PHP cannot load'],
            [$this->release(name: str_replace('8.5', '8.2', self::ARCHIVE)), 'It has php8.2-x86_64-linux-glibc-nts.'],
            [Process::serve([PHP_BINARY], ['router.php'], $cutting), 'cURL error 18'],
            [Process::serve([PHP_BINARY], [], Testbed::folder()), 'the server answered 404'],
            [Testbed::folder(), 'SHA256SUMS could not be read'],
            ['http://app:s3cret@127.0.0.1:1', 'from http://127.0.0.1:1'],
            ['http://127.0.0.2:1', 'must begin with https://'],
        ] as [$from, $cause]) {
            $run = $this->app->artisan('queen:install', "--from={$from}", '--yes');
            $this->assertRefused($run, $cause, 'To build from source');
            $this->assertStringNotContainsString('s3cret', $run->text());
        }
    }

    #[Group('release')]
    public function testABuildForAnotherPhpIsRefused(): void
    {
        $run = $this->app->artisan('queen:install', "--from={$this->release(Testbed::module('8.2'))}", '--yes');

        $this->assertRefused($run, 'This PHP cannot load', 'To build from source');
    }

    public function testWhereItMayNotWriteItGivesALineThatWorks(): void
    {
        chmod($this->php, 0o555);
        // Root may write anywhere, unless it gives that up.
        $asAUser = posix_geteuid() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];
        $run = Process::run(
            [...$asAUser, PHP_BINARY, 'artisan', 'queen:install', "--from={$this->release()}", '--yes'],
            $this->app->path,
            $this->app->processEnv,
        );
        chmod($this->php, 0o755);
        $this->assertRefused($run, "may not write to {$this->php}", 'To build from source');

        preg_match('/^ +(sudo .*)$/m', $run->output(), $line);
        Process::run(['sh', '-c', str_replace('sudo ', '', $line[1])])->succeeded();
        $this->app->artisan('queen:install')->succeeded();
    }

    private function assertRefused(Result $run, string ...$words): void
    {
        $this->assertSame(1, $run->exitCode, $run->text());
        foreach ($words as $word) {
            $this->assertStringContainsString($word, $run->text());
        }
        $this->assertSame(["{$this->php}/base.ini"], glob("{$this->php}/*"));
        $this->assertSame('', $this->app->read('config/queen-monitor.php'));
    }

    private function release(?string $module = null, string $name = self::ARCHIVE): string
    {
        mkdir($folder = Testbed::folder() . '/1.2.3');
        $archive = new ZipArchive();
        $archive->open("{$folder}/{$name}", ZipArchive::CREATE);
        $archive->addFile($module ?? Testbed::module('8.5'), 'queen_monitor.so');
        $archive->setCompressionName('queen_monitor.so', ZipArchive::CM_DEFLATE, 1);
        $archive->close();
        file_put_contents("{$folder}/SHA256SUMS", Process::run(['sha256sum', $name], $folder)->output());

        return $folder;
    }
}
