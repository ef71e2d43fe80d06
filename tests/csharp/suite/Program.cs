using System;
using System.Linq;
using System.Reflection;
using System.Threading.Tasks;

namespace Gridwave.Tests;

/// <summary>Runs each public method of each class whose name ends in "Tests".</summary>
internal static class Program
{
    private static int Main(string[] arguments)
    {
        if (arguments.FirstOrDefault() == "layout")
            Layout.Print();
        else if (arguments.FirstOrDefault() == "overhead")
            Overhead.Print();
        else if (arguments.FirstOrDefault() == "sweep")
            Sweep.Print();
        else if (arguments.FirstOrDefault() == "features")
            Features.Print();
        else
            return RunTests();
        return 0;
    }

    private static int RunTests()
    {
        MethodInfo[] tests = typeof(Program).Assembly.GetTypes()
            .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
            .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
            .ToArray();
        int failed = 0;
        foreach (MethodInfo test in tests)
        {
            try
            {
                (test.Invoke(null, null) as Task)?.Wait();
            }
            catch (Exception failure) when (failure is TargetInvocationException or AggregateException)
            {
                Console.WriteLine($"FAILED {test.Name}: {failure.InnerException}");
                failed++;
            }
        }
        Console.WriteLine($"{tests.Length} tests, {failed} failed");
        return failed > 0 || tests.Length == 0 ? 1 : 0;
    }
}
